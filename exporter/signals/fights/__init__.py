"""Field fights: two managers that keep undoing each other's writes to one field."""
