"""The cascade for each job: search, rank, ask the networks in doubt, report."""
