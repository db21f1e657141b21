"""What a cluster with tenants and a past holds on the exporter's first day, and what breaks in its second week."""

from tests.lab.incidents.row import fires, row
from tests.lab.incidents.scripted import condition, name_of, now

_TEAMS = 15
_TYPOS = {"Certificate": "IssuerNotFound", "ExternalSecret": "SecretStoreNotFound", "Pooler": "ClusterDoesNotExist"}


def _store_old(stage, resource, names, *, days, failing_with=None):
    """Objects made that many days ago, and Ready, or failing, ever since. Only etcd can be told that they are old."""
    made = now(days_ago=days)
    ready = {"type": "Ready", "status": str(not failing_with), "reason": failing_with or "Issued"}
    status = {"observedGeneration": 1, "conditions": [ready | {"lastTransitionTime": made}]}
    metadata = {"creationTimestamp": made, "generation": 1}
    objects = [resource.manifest(name, metadata=metadata, spec={"host": name}, status=status) for name in names]
    stage.plane.etcd.load(resource.kind, objects)


@row(
    *(
        fires(
            "OperatorRolloutStuck",
            kind,
            f"typo-{number}",
            object_namespace=f"tenant-typos-{number % _TEAMS}",
            severity="info",
            blame="object",
            cause=cause,
        )
        for kind, cause in _TYPOS.items()
        for number in range(20)
    )
)
def tenant_typos(stage):
    """Sixty objects in fifteen namespaces refer to things that do not exist, and their healthy operators say so."""
    teams = [stage.user.namespace(f"tenant-typos-{number}") for number in range(_TEAMS)]
    for kind, cause in _TYPOS.items():
        resource = stage.define(kind)
        stage.operator(resource).ready(resource.create("fine", spec={"ref": "there"}))
        for number in range(20):
            theirs = resource.within(teams[number % _TEAMS])
            typo = theirs.create(f"typo-{number}", spec={"ref": "nowhere"})
            stage.operator(theirs).ready(typo, conditions=[condition(typo, "Ready", "False", reason=cause)])
    stage.wait_for_exporter()


@row(
    fires("OperatorRolloutStuck", "Database", "orders", blame="unknown", severity="warning"),
    *(fires("OperatorRolloutStuck", "Database", f"old-{n}", object_namespace="crowded-out-sandbox") for n in range(19)),
)
def crowded_out(stage):
    """Twenty-five objects have failed for months in a sandbox, and one in production has for two hours."""
    databases = stage.define("Database")
    sandbox = databases.within(stage.user.namespace("crowded-out-sandbox"))
    for number in range(25):
        _store_old(stage, sandbox, [f"old-{number}"], days=100 - number, failing_with="ReconcileError")
    _store_old(stage, databases, ["orders"], days=2 / 24, failing_with="ReconcileError")
    stage.wait_for_exporter()


@row(
    fires("OperatorKindRegressed", "Certificate"),
    *(
        fires(
            "OperatorRolloutStuck", "Certificate", f"typo-{n}", object_namespace="kind-breaks-sandbox", blame="object"
        )
        for n in range(3)
    ),
    operator="certificate-operator",
)
def kind_breaks(stage):
    """Beside a few old typos, all forty-five healthy objects of a kind fail, though nobody has edited them."""
    certificates = stage.define("Certificate")
    operator = stage.operator(certificates)
    sandbox = certificates.within(stage.user.namespace("kind-breaks-sandbox"))
    _store_old(stage, sandbox, [f"typo-{number}" for number in range(3)], days=90, failing_with="IssuerNotFound")
    _store_old(stage, certificates, [f"site-{number}" for number in range(45)], days=30)
    stage.wait_for_exporter()
    for certificate in certificates.list():
        failed = condition(certificate, "Ready", "False", reason="RenewalFailed")
        operator.status(name_of(certificate), conditions=[failed])


@row(fires("OperatorRolloutStuck", "Certificate", "web"))
def pending_children(stage):
    """A certificate is not issued, and each of its three requests says that it is pending: one fault."""
    certificates, requests = stage.define("Certificate"), stage.define("CertificateRequest")
    operator = stage.operator(certificates)
    certificate = certificates.create("web", spec={"host": "web.example"})
    operator.ready(certificate, conditions=[condition(certificate, "Ready", "False", reason="Issuing")])
    for number in range(3):
        request = operator.own(certificate, requests.kind, f"web-{number}", spec={"revision": number})
        stage.operator(requests).status(request, conditions=[condition(request, "Ready", "False", reason="Pending")])
    stage.wait_for_exporter()
