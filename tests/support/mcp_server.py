"""An MCP server on standard input. It writes its environment to the file that it is given."""

import json
import os
import sys
from pathlib import Path

_RESULTS = {
    "initialize": {"capabilities": {"tools": {}}, "serverInfo": {"name": "test", "version": "1"}},
    "tools/list": {"tools": [{"name": "ping", "inputSchema": {"type": "object"}}]},
    "tools/call": {"content": [{"type": "text", "text": "The server says pong."}]},
}


def serve():
    Path(sys.argv[1]).write_text(json.dumps(dict(os.environ)))
    for request in map(json.loads, sys.stdin):
        if "id" in request:
            result = dict(_RESULTS.get(request["method"], {}))
            if request["method"] == "initialize":
                result["protocolVersion"] = request["params"]["protocolVersion"]
            print(json.dumps({"jsonrpc": "2.0", "id": request["id"], "result": result}), flush=True)


if __name__ == "__main__":
    serve()
