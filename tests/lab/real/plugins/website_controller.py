"""Runs inside oper8: a Website has a Deployment and a Service. The status, the writes and the Lease are oper8's."""

import multiprocessing
import os

import oper8

# Each reconcile is a new process, which would otherwise import oper8 all over again.
multiprocessing.set_forkserver_preload([__name__])


@oper8.component(name="server")
class Server(oper8.Component):
    def build_chart(self, session):
        metadata, labels = {"name": session.name}, {"app": session.name}
        pod = {"metadata": {"labels": labels}, "spec": {"containers": [{"name": "app", "image": session.spec.image}]}}
        deployment = {"replicas": session.spec.replicas, "selector": {"matchLabels": labels}, "template": pod}
        service = {"clusterIP": "None", "selector": labels, "ports": [{"port": 80}]}
        for api_version, kind, spec in (("apps/v1", "Deployment", deployment), ("v1", "Service", service)):
            self.add_resource(kind, {"apiVersion": api_version, "kind": kind, "metadata": metadata, "spec": spec})


@oper8.controller(group=os.environ["WEBSITE_GROUP"], version="v1", kind="Website")
class WebsiteController(oper8.Controller):
    def setup_components(self, session):
        Server(session)
