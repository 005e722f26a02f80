"""deploy/helm: what it renders, and the image run as its Deployment says."""

import json
import os
import re
import shlex
import subprocess
import time

import pytest
import yaml

from support import manual
from support.whole_sale import run_whole_sale
from tests.harness import ADMIN_TOKEN, BUYER_SECRET, REPOSITORY, Service, fresh_database, scratch_server

CHART = REPOSITORY / "deploy/helm"
GUIDE = "docs/guides/kubernetes.md"
LEAST = {"image": {"repository": "shop/doorbuster"}}
[EXAMPLE] = map(yaml.safe_load, manual.blocks(GUIDE, "yaml"))
SUPPORT_TOKEN = "s" * 32


def helm(*arguments, values=LEAST):
    return subprocess.run(["helm", *arguments, "--values", "-"], input=json.dumps(values), text=True,
                          capture_output=True, env={"PATH": os.environ["PATH"], "KUBECONFIG": os.devnull})


def render(values, chart=CHART, release="shop"):
    """The objects by kind, with the admin Service as AdminService."""
    done = helm("template", release, chart, values=LEAST | values)
    assert done.returncode == 0, done.stderr
    return {"Admin" * each["metadata"]["name"].endswith("-admin") + each["kind"]: each
            for each in yaml.safe_load_all(done.stdout) if each}


def pod_of(objects):
    pod = objects["Deployment"]["spec"]["template"]["spec"]
    [container] = pod["containers"]
    return pod, container


def variables_of(container):
    return {each["name"]: each["value"] for each in container["env"]}


def selects(labels, chosen):
    return labels.items() <= chosen["metadata"]["labels"].items()


@pytest.fixture
def database():
    with scratch_server("postgres") as server:
        yield fresh_database(server)


@pytest.fixture
def start_pod(database, new_container, tmp_path):
    """start_pod(objects) does the kubelet's part, with a Secret that has the keys of the manual's."""
    [script] = [each for each in manual.scripts(GUIDE) if "create secret" in each]
    known = {"database": database.url(), "admin-token": ADMIN_TOKEN, "buyer-secret": BUYER_SECRET,
             "support-token": SUPPORT_TOKEN}
    secret = {key: known.get(key, "x" * 32) for key in re.findall(r"--from-\w+=([\w-]+)=", script)}

    def start_pod(objects, **more_keys):
        pod, container = pod_of(objects)
        [volume] = [each for each in pod["volumes"] if "secret" in each]
        [path] = [each["mountPath"] for each in container["volumeMounts"] if each["name"] == volume["name"]]
        assert volume["secret"]["secretName"] in shlex.split(script)
        folder = tmp_path / "secret"
        folder.mkdir(exist_ok=True)
        for key, text in (secret | more_keys).items():
            (folder / key).write_text(text)
            (folder / key).chmod(volume["secret"]["defaultMode"])
            os.chown(folder / key, 0, pod["securityContext"]["fsGroup"])
        node = new_container(variables_of(container), {path: folder}, container["args"])
        node.start()
        return node

    return start_pod


def probe(node, container):
    """The statuses that its startup, readiness and liveness probes get."""
    requests = [container[kind + "Probe"]["httpGet"] for kind in ("startup", "readiness", "liveness")]
    return [getattr(node, each["port"] + "_port").call("GET", each["path"]).status for each in requests]


@pytest.mark.parametrize("values", [LEAST, EXAMPLE], ids=["least", "example"])
def test_the_lint_passes(values):
    done = helm("lint", "--strict", CHART, values=values)
    assert done.returncode == 0, done.stdout + done.stderr


def test_the_pod_agrees_with_the_image(image, program):
    objects = render({})
    assert objects.keys() == {"Deployment", "Service", "AdminService", "PodDisruptionBudget", "NetworkPolicy"}
    pod, container = pod_of(objects)
    version = re.search(r"\d+\.\d+\.\d+", program.run("--version").stdout)[0]
    assert container["image"] == f"shop/doorbuster:{version}"
    assert "{runAsUser}:{runAsGroup}".format(**pod["securityContext"]) == image.config["User"]
    assert {each["name"]: f"0.0.0.0:{each['containerPort']}" for each in container["ports"]} == {
        "buyer": image.variables["DOORBUSTER_LISTEN"], "admin": image.variables["DOORBUSTER_ADMIN_LISTEN"]}
    assert {each["mountPath"] for each in container["volumeMounts"] if not each.get("readOnly")} == {
        *image.config["Volumes"], "/tmp"}
    assert container["securityContext"] == {"allowPrivilegeEscalation": False, "readOnlyRootFilesystem": True,
                                            "capabilities": {"drop": ["ALL"]}}
    assert pod["enableServiceLinks"] is False


def test_every_selector_finds_this_releases_pods_and_no_others():
    objects, others = render(EXAMPLE), render(EXAMPLE, release="x" * 53)
    assert len(others["AdminService"]["metadata"]["name"]) <= 63
    for labels in [objects["Service"]["spec"]["selector"], objects["AdminService"]["spec"]["selector"],
                   objects["Deployment"]["spec"]["selector"]["matchLabels"],
                   objects["PodDisruptionBudget"]["spec"]["selector"]["matchLabels"],
                   objects["NetworkPolicy"]["spec"]["podSelector"]["matchLabels"]]:
        assert selects(labels, objects["Deployment"]["spec"]["template"])
        assert not selects(labels, others["Deployment"]["spec"]["template"])
    assert objects["PodDisruptionBudget"]["spec"]["maxUnavailable"] == 1
    assert objects["Deployment"]["spec"]["strategy"]["rollingUpdate"]["maxUnavailable"] == 0


@pytest.mark.parametrize("stripe", [False, True])
def test_the_admin_port_stays_private(stripe):
    peer = {"namespaceSelector": {"matchLabels": {"team": "shop"}}}
    objects = render({"service": {"type": "LoadBalancer"}, "networkPolicy": {"adminFrom": [peer]},
                      "ingress": {"host": "sale.example", "stripe": stripe}})
    assert [each["targetPort"] for each in objects["Service"]["spec"]["ports"]] == ["buyer"]
    assert objects["AdminService"]["spec"]["type"] == "ClusterIP"
    assert objects["NetworkPolicy"]["spec"]["ingress"] == [
        {"ports": [{"port": "buyer"}]}, {"ports": [{"port": "admin"}], "from": [{"podSelector": {}}, peer]}]
    [rule] = objects["Ingress"]["spec"]["rules"]
    routes = [(each["path"], each["pathType"], each["backend"]["service"]["name"])
              for each in rule["http"]["paths"]]
    assert routes == [*[("/hooks/stripe", "Exact", objects["AdminService"]["metadata"]["name"])] * stripe,
                      ("/", "Prefix", objects["Service"]["metadata"]["name"])]


def test_the_packaged_chart_has_the_projects_alert_rules(tmp_path):
    subprocess.run(["helm", "package", CHART, "--destination", tmp_path], check=True, capture_output=True)
    [package] = tmp_path.iterdir()
    rules = render(EXAMPLE, package)["PrometheusRule"]
    assert rules["spec"] == yaml.safe_load((REPOSITORY / "deploy/alerts.yml").read_text())
    assert selects(EXAMPLE["monitoring"]["labels"], rules)


def test_settings_become_variables_as_a_node_reads_them():
    settings = {"captcha_work": 2000000, "inventory_hint": True, "capacity": 0,
                "trusted_proxy": ["10.0.0.0/8", "::1"], "purge_hook": "$(a)"}
    _, container = pod_of(render({"settings": settings}))
    assert variables_of(container).items() >= {
        "DOORBUSTER_CAPTCHA_WORK": "2000000", "DOORBUSTER_INVENTORY_HINT": "true", "DOORBUSTER_CAPACITY": "0",
        "DOORBUSTER_TRUSTED_PROXY": "10.0.0.0/8,::1", "DOORBUSTER_PURGE_HOOK": "$$(a)"}.items()


@pytest.mark.parametrize("values, complaint", [
    ({"image": {}}, "image.repository"),
    ({"replicaCount": 5}, "replicaCount"),
    ({"settings": {"database": "postgres://u:p@db/shop"}}, "can hold a secret"),
    ({"settings": {"stripe_secret_key": "sk"}}, "as stripe-secret-key"),
    ({"settings": {"webhook": [{"secret": "whsec_x"}]}}, "settings.webhook holds a secret"),
    ({"settings": {"operator": [{"token": "x"}]}}, "settings.operator holds a secret"),
    ({"settings": {"listen": "0.0.0.0:80"}}, "set by the chart")])
def test_mistakes_are_refused(values, complaint):
    done = helm("template", CHART, values=LEAST | values)
    assert done.returncode != 0 and complaint in done.stderr


def test_two_pods_run_a_whole_sale_and_can_be_scraped(start_pod):
    objects = render(EXAMPLE | {"drainDelaySeconds": 0, "secret": {"extraKeys": ["config"]}})
    operator = f'[[operator]]\nname = "mei"\nrole = "support"\ntoken = "{"m" * 32}"'
    fleet = Service([start_pod(objects, config=operator) for _ in range(2)])
    sale = run_whole_sale(fleet)
    fleet.admin("GET", "/sales", token="m" * 32).expect(200)
    node = fleet.nodes[0]
    assert sale.id in node.execute("doorbuster", "sale", "list").stdout
    assert {json.loads(line)["level"] for line in node.log.splitlines()} == {"info"}

    monitor = objects["ServiceMonitor"]["spec"]
    assert [kind for kind in ("Service", "AdminService")
            if selects(monitor["selector"]["matchLabels"], objects[kind])] == ["AdminService"]
    assert objects["AdminService"]["metadata"]["labels"][monitor["jobLabel"]] == "doorbuster"
    [endpoint], [port] = monitor["endpoints"], objects["AdminService"]["spec"]["ports"]
    assert endpoint["port"] == port["name"] == port["targetPort"] == "admin"
    token = node.execute("cat", "/etc/doorbuster/" + endpoint["authorization"]["credentials"]["key"]).stdout
    assert "doorbuster_ready 1" in node.admin_port.call("GET", endpoint["path"], token=token).expect(200).body
    fleet.admin("POST", f"/sales/{sale.id}/end", token=token).expect(403)


def test_without_the_database_a_pod_stays_in_the_service_but_a_new_one_would_not_join(start_pod, database):
    objects = render({"drainDelaySeconds": 0})
    _, container = pod_of(objects)
    node = start_pod(objects)
    sale = node.sale()
    assert probe(node, container) == [200] * 3
    with database.server.killed():
        node.await_unready()
        assert probe(node, container) == [503, 200, 200]
        sale.page().expect(200)


def test_a_pod_that_is_deleted_sells_through_the_delay_and_ends_within_its_grace(start_pod):
    objects = render({"drainDelaySeconds": 4})
    node = start_pod(objects)
    sale = node.sale()
    began = time.monotonic()
    node.terminate()
    node.await_unready()
    sale.order().pay().expect(200)
    node.await_exit()
    assert 4 <= time.monotonic() - began < pod_of(objects)[0]["terminationGracePeriodSeconds"]
    assert pod_of(render({"drainDelaySeconds": 90}))[0]["terminationGracePeriodSeconds"] > 90 + 10
