"""The alert rules, and what renders them."""
