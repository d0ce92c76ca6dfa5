# Put POSTGRES_PASSWORD (letters and digits) and any LEAGUEHALL_ variables in a file named .env beside this one.
x-site: &site
  build: .
  init: true
  restart: unless-stopped
  env_file: .env
  environment:
    DATABASE_URL: postgres://leaguehall:${POSTGRES_PASSWORD:?Set it in .env}@postgres/leaguehall
    REDIS_URL: redis://redis:6379/0
    LEAGUEHALL_URL: ${LEAGUEHALL_URL:-http://localhost:8000}
  volumes:
    - data:/data # shared, so that all have one secret key

services:
  web:
    <<: *site
    command: [up, --host, 0.0.0.0, --workers, "0"]
    ports:
      - 127.0.0.1:8000:8000
    depends_on:
      postgres: { condition: service_healthy }
      redis: { condition: service_started }

  # On an upgrade these two refuse the older database and are restarted, until web has migrated it.
  worker:
    <<: *site
    command: [worker]
    depends_on: [web]

  beat:
    <<: *site
    command: [beat]
    depends_on: [web]

  postgres:
    image: postgres:17
    restart: unless-stopped
    environment:
      POSTGRES_USER: leaguehall
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?Set it in .env}
    volumes:
      - postgres:/var/lib/postgresql/data
    healthcheck:
      test: [CMD, pg_isready, --host=127.0.0.1, --username=leaguehall]
      interval: 2s
      retries: 30

  redis:
    image: redis:7
    restart: unless-stopped
    command: [redis-server, --save, ""] # it holds nothing that has to be kept

volumes:
  data:
  postgres:
