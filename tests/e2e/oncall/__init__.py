"""What the on-call meets, on one run of the demo: notifications, dashboards and runbooks."""
