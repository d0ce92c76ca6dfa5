"""What `leaguehall up` and `leaguehall worker` run."""
