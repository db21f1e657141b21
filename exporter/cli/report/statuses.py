"""The exit statuses of `report`, beside 0."""

FAULT = 1
BAD_INPUT = 2
SAW_NOTHING = 3
