"""What the server refuses, and the command line."""

import json
import re
import socket
import threading
from functools import partial
from http.client import HTTPConnection
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import urlsplit

import pytest
import trimesh

from shaderlang.cli import main
from tests.judges.chromium import browser
from tests.support.live import eventually, serving

PLAIN = "external { image: sampler2D } [entry(frag)] fn Main(uv: vec2) -> vec4 { return image.Sample(uv); }"


def request(server, path, body=None, **headers):
    connection = HTTPConnection(urlsplit(server.address).netloc)
    headers = {name.replace("_", "-"): value for name, value in headers.items()}
    connection.request("GET" if body is None else "POST", path, body, headers)
    response = connection.getresponse()
    content = response.read().decode()
    connection.close()
    return response.status, content


def test_it_prints_an_address_of_this_machine(server):
    assert re.fullmatch(r"http://127\.0\.0\.1:\d+/", server.address)
    port = urlsplit(server.address).port
    for host in [f"127.0.0.1:{port}", f"localhost:{port}"]:
        assert request(server, "/start", "{}", Host=host, Origin=f"http://{host}")[0] == 200


@pytest.mark.parametrize("path", ["/", "/main.js", "/events", "/start"])
def test_other_hosts_and_origins_are_refused(server, path):
    port, body = urlsplit(server.address).port, "{}" if path == "/start" else None
    for headers in [
        {"Host": f"site.test:{port}"},
        {"Host": f"site.test:{port}", "Origin": f"http://site.test:{port}"},
        {"Host": f"127.0.0.1.site.test:{port}"},
        {"Host": "127.0.0.1"},
        {"Origin": "https://site.test"},
        {"Origin": "null"},
        {"Origin": f"http://127.0.0.1:{port + 1}"},
        {"Sec_Fetch_Site": "cross-site", "Sec_Fetch_Mode": "no-cors"},
        {"Sec_Fetch_Site": "same-site", "Sec_Fetch_Mode": "no-cors"},
    ]:
        assert request(server, path, body, **headers)[0] == 403, headers
    opened = request(server, path, body, Sec_Fetch_Site="cross-site", Sec_Fetch_Mode="navigate")
    assert opened[0] == (200 if path == "/" else 403)


def test_it_serves_no_file_but_its_own(server):
    server.save(PLAIN)
    secret = server.folder / "secret.obj"
    secret.write_text("v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n")
    for path in ["/shader.sl", "/secret.obj", f"/{secret}", "/../server.py", "/%2e%2e/server.py", "/blobs/../main.js"]:
        assert request(server, path)[0] == 404, path
    for choice in [{"mesh": str(secret)}, {"mesh": secret.name}, {"textures": {"image": str(secret)}}]:
        assert request(server, "/scene", json.dumps(choice)) == (
            400,
            "this preview has not been given that file; drop it again",
        )
    status, kept = request(server, "/files?kind=mesh&name=../../up.obj", secret.read_bytes())
    assert status == 200 and re.fullmatch(r"\w+\.obj", json.loads(kept)["key"])


def test_a_dropped_mesh_cannot_name_another_file(server):
    parts = trimesh.creation.box().export(file_type="gltf")
    for name, content in parts.items():
        (server.folder / name).write_bytes(content)
    assert len(trimesh.load_mesh(server.folder / "model.gltf").faces) == 12
    for start in [server.folder, f"{'../' * 20}{server.folder}"]:
        model = json.loads(parts["model.gltf"])
        for buffer in model["buffers"]:
            buffer["uri"] = f"{start}/{buffer['uri']}"
        assert request(server, "/files?kind=mesh&name=model.gltf", json.dumps(model))[0] == 400


@pytest.mark.parametrize(
    ("path", "body"),
    [
        *[
            ("/scene", body)
            for body in ["", "[]", "[" * 100_000, '{"target": "spv"}', '{"options": {"A": 1}}', '{"x": 1}']
        ],
        ("/listing", '{"tab": []}'),
        ("/other", "{}"),
        ("/files?kind=image&name=a.png", "no image"),
        ("/files", ""),
    ],
    ids=lambda text: text[:20],
)
def test_a_wrong_request_is_refused(server, path, body):
    assert request(server, path, body)[0] == 400


def test_a_file_past_the_limit_is_refused_unread(server):
    assert request(server, "/files", "", Content_Length=str(2**30)) == (413, "a file may have 256 MiB")


def has_problems(server, *messages):
    def check():
        found = json.loads(request(server, "/scene", "{}")[1])["problems"]
        assert tuple(each["message"] for each in found) == messages

    eventually(check)


def test_a_shader_may_go_and_come_back(server):
    (server.folder / "shader.sl").unlink()
    has_problems(server, "cannot read `shader.sl`: No such file or directory")
    server.save(PLAIN)
    has_problems(server)


def test_it_starts_with_nothing_to_draw_and_follows_where_imports_lead(tmp_path):
    (tmp_path / "shader.sl").write_text("[entry(frag)] fn Main() { }")
    (tmp_path / "lib").mkdir()
    (tmp_path / "lib" / "Near.sl").write_text("[export] const A = 1.0;")
    with serving(tmp_path) as server:
        has_problems(server, "`Main` writes no colour of floats, so there is nothing to show")
        server.save("import A from Near; import B from Far; [entry(frag)] fn Main() -> f32 { return A + B; }")
        has_problems(server, "cannot find the module `Near`", "cannot find the module `Far`")
        (tmp_path / "shc.toml").write_text('[build]\ninclude = ["lib"]')
        has_problems(server, "cannot find the module `Far`")
        (tmp_path / "lib" / "other.sl").write_text("module Far; [export] const B = 1.0;")
        has_problems(server)


def test_it_works_in_the_frame_of_an_editor(server, tmp_path):
    server.save(PLAIN)
    frame = f'<iframe sandbox="allow-scripts allow-same-origin" src="{server.address}?api=webgl"></iframe>'
    (tmp_path / "index.html").write_text(frame)
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=tmp_path)) as editor:
        threading.Thread(target=editor.serve_forever, args=[0.05], daemon=True).start()
        with browser.visit_server(f"http://127.0.0.1:{editor.server_port}/") as tab:
            tab.wait_for_selector("iframe >> internal:control=enter-frame >> #status[data-state=good]")
        editor.shutdown()


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        (["a.sl", "--live", "-o", "a.png"], "takes no `-o`"),
        (["-", "--live"], "cannot read standard input"),
        (["b.sl", "--live"], "cannot read `b.sl`"),
        (["a.sl", "--live", "--port", "65536"], "from 0 to 65535"),
        (["a.sl", "--live", "--set", "tint=1"], "no such value"),
        (["a.sl", "--live", "--texture", "imag=a.png"], "did you mean `image`?"),
        (["a.sl", "--live", "--mesh", "cub"], "did you mean `cube`?"),
        (["a.sl", "--port", "0"], "`--port` goes with `--live`"),
        (["a.sl", "--no-open"], "`--no-open` goes with `--live`"),
        *[(["a.sl", "--camera", text], "`--camera` takes") for text in ["1,2", "0,90,4", "0,0,0", "nan,0,4", ""]],
    ],
)
def test_a_wrong_command_is_refused(flags, message, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "a.sl").write_text(PLAIN)
    assert main(["preview", *flags]) == 2
    assert message in capsys.readouterr().err


def test_a_port_that_is_taken_is_refused(tmp_path, capsys):
    (tmp_path / "a.sl").write_text(PLAIN)
    with socket.create_server(("127.0.0.1", 0)) as taken:
        assert main(["preview", str(tmp_path / "a.sl"), "--live", "--port", str(taken.getsockname()[1])]) == 2
    assert "name another with `--port`" in capsys.readouterr().err
