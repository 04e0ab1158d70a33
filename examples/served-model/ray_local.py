"""Runs ray_app on a Ray of its own that stays on loopback, until stdin closes: ray_local.py PORT"""

import os
import sys
import tempfile
from pathlib import Path

with tempfile.TemporaryDirectory(prefix="ray", ignore_cleanup_errors=True) as home:
    # Even with usage statistics off, Ray asks the metadata addresses of three clouds where it runs, unless it finds
    # this file in the home folder.
    Path(home, "ray_bootstrap_config.yaml").write_text("{}")
    os.environ.update(
        HOME=home,
        RAY_USAGE_STATS_ENABLED="0",
        # The default of 5 s is too short for a busy CI machine.
        RAY_SERVE_PROXY_READY_CHECK_TIMEOUT_S="60",
        # Whatever its name says, this keeps Ray on loopback on Linux too.
        RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER="0",
    )

    import ray
    from ray import serve

    from ray_app import app

    # With no TPU declared, Ray does not ask Google's metadata address about one.
    ray.init("local", num_cpus=2, resources={"TPU": 0}, object_store_memory=100 << 20, include_dashboard=False)
    try:
        serve.start(http_options={"host": "127.0.0.1", "port": int(sys.argv[1])})
        serve.run(app)
        print("ready", flush=True)
        sys.stdin.read()
    finally:
        ray.shutdown()
