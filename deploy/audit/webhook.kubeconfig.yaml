# For kube-apiserver's --audit-webhook-config-file. The paths are the API server's own.
apiVersion: v1
kind: Config
clusters:
  - name: reconcile-exporter
    cluster:
      # The exporter's --audit.listen-address. The API server sends the token over https only.
      server: https://reconcile-exporter.example:9742/audit
      certificate-authority: /etc/kubernetes/audit/ca.crt
users:
  - name: kube-apiserver
    user:
      # Holds the same token as the exporter's --audit.token-file.
      tokenFile: /etc/kubernetes/audit/token
contexts:
  - name: audit
    context:
      cluster: reconcile-exporter
      user: kube-apiserver
current-context: audit
