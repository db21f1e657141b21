# From the root of the repository: docker build --file deploy/Dockerfile --tag IMAGE .
ARG BASE=python:3.11-slim

FROM ${BASE} AS build
WORKDIR /source
COPY . .
# The constraints pin each dependency to the version that the tests ran with, and install nothing themselves.
RUN python -m venv --without-pip /opt/exporter \
 && python -m pip --python /opt/exporter/bin/python install --no-cache-dir --constraint requirements-dev.txt .

FROM ${BASE}
COPY --from=build /opt/exporter /opt/exporter
ENV PATH=/opt/exporter/bin:$PATH PYTHONDONTWRITEBYTECODE=1
# A number, or the kubelet cannot tell that it is not root.
USER 65532:65532
EXPOSE 9741
# Not in CMD, which any other flag would replace. A second --web.listen-address overrides this one.
ENTRYPOINT ["reconcile-exporter", "--web.listen-address=:9741"]
