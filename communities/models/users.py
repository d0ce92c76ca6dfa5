from django.contrib.auth.models import AbstractUser


class User(AbstractUser):
    """An account. Players need none; see `Player.user`."""
