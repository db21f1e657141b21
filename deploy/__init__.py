"""What installs the exporter in a cluster."""
