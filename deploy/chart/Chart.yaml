apiVersion: v2
name: reconcile-exporter
description: A Prometheus exporter that finds Kubernetes operators which fail while their pods stay Ready
type: application
kubeVersion: ">=1.25.0-0"
keywords: [prometheus, operators, monitoring]
# From here on, written by `make generate`.
version: 0.1.0
appVersion: 0.1.0
