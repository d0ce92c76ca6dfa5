FROM python:3.11-slim
ENV LEAGUEHALL_DATA=/data PYTHONUNBUFFERED=1 PIP_NO_CACHE_DIR=1

COPY requirements.txt /src/
RUN pip install --requirement /src/requirements.txt
COPY . /src
RUN pip install --no-deps /src && useradd --system leaguehall && install -d -o leaguehall -m 700 /data

USER leaguehall
WORKDIR /data
VOLUME /data
EXPOSE 8000
ENTRYPOINT ["leaguehall"]
CMD ["up", "--host", "0.0.0.0"]
