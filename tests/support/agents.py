"""The real Agent programs, signed in with dummy credentials and pointed at a loopback mock.

with MockedAgent("claude", home) as agent:
    agent.api.play(Create("a.txt", "hi"), Shell("git add -A && git commit -m Hi"), Say())
    owl("account", "add", "work", *agent.arguments, input=agent.secret)
"""

import base64
import json
import time
from datetime import UTC, datetime
from pathlib import Path

import psutil

from owl_desktop.core.accounts import Account, SignIn
from tests.support.mock_anthropic import MockAnthropic
from tests.support.mock_api import Usage
from tests.support.mock_openai import MockOpenAI

TOOLS = ("claude", "codex")
PROGRAMS = {
    tool: Path(__file__).parents[2] / ".tools/npm/node_modules/.bin" / tool for tool in TOOLS
}
DAILY_USD = 10
MODELS = {"claude": ("claude-opus-5", "claude-sonnet-5"), "codex": ("gpt-5.5", "gpt-5.4")}

_SECRETS = {SignIn.TOKEN: "at-dummy-token-5d1c", SignIn.API_KEY: "sk-dummy-key-7b3e"}
_SECRET_OPTIONS = {
    SignIn.TOKEN: ["--token-stdin"],
    SignIn.API_KEY: ["--api-key-stdin", "--daily-usd", str(DAILY_USD)],
}
_CODEX_CONFIG = """\
model_provider = "mock"
chatgpt_base_url = "{url}/backend-api"
analytics.enabled = false
# Tests keep their repositories in /tmp, where a writable folder would hide every sandbox fault.
sandbox_workspace_write.exclude_slash_tmp = true
sandbox_workspace_write.exclude_tmpdir_env_var = true

[model_providers.mock]
name = "mock"
base_url = "{url}/v1"
requires_openai_auth = true
request_max_retries = 0
stream_max_retries = 0
"""


def assert_only_loopback():
    names = [name for name, state in psutil.net_if_stats().items() if state.isup]
    assert names == ["lo"], f"real Agents need the isolation of ./dev pytest; found {names}"


def other_version(tool, path, flag):
    """The real tool, as a version to which that flag is unknown."""
    path.write_text(f'#!/bin/bash\nexec {PROGRAMS[tool]} "${{@/#{flag}/--unheard-of}}"\n')
    path.chmod(0o755)
    return str(path)


class MockedAgent:
    """`home` is the HOME that Owl will have. `api` is the mock: see `MockApi`.

    The tools' retries are turned off, so that a refusal ends a Run at once.
    A subscription starts at 12% of five hours and 34% of the week.
    """

    def __init__(self, tool, home, sign_in=SignIn.EXISTING):
        assert_only_loopback()
        assert PROGRAMS[tool].exists(), "./dev setup installs the Agent programs"
        self.tool = tool
        self.sign_in = sign_in
        self.secret = _SECRETS.get(sign_in)
        mock = MockAnthropic if tool == "claude" else MockOpenAI
        self.api = mock(usage=None if sign_in is SignIn.API_KEY else Usage())
        self.folder = Path(home) / f".{tool}"
        self.users_login = self.log_in(self.folder, "user")

    def __enter__(self):
        self.api.__enter__()
        return self

    def __exit__(self, *_):
        self.api.stop()

    @property
    def env(self):
        """The Account's variables."""
        url = self.api.url
        if self.tool == "codex":
            return {
                "CODEX_AUTHAPI_BASE_URL": url,
                "CODEX_REFRESH_TOKEN_URL_OVERRIDE": f"{url}/token",
            }
        return {
            "ANTHROPIC_BASE_URL": url,
            "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC": "1",
            "CLAUDE_CODE_MAX_RETRIES": "0",
        }

    @property
    def arguments(self):
        """For `owl account add NAME`, with `secret` on standard input if there is one."""
        variables = [part for pair in self.env.items() for part in ("--env", "=".join(pair))]
        tool = ["--driver", self.tool, "--program", str(PROGRAMS[self.tool])]
        return [*tool, *variables, *_SECRET_OPTIONS.get(self.sign_in, [])]

    def account(self, **fields):
        """The record that those arguments stand for."""
        usual = {
            "id": 1,
            "name": "work",
            "driver": self.tool,
            "sign_in": self.sign_in,
            "program": str(PROGRAMS[self.tool]),
            "env": self.env,
            "daily_usd": DAILY_USD if self.sign_in is SignIn.API_KEY else None,
        }
        return Account(**(usual | fields))

    def pay_by_use(self):
        """Replaces the user's login with a key that the tool itself stores."""
        self.api.usage = None
        if self.tool == "claude":
            (self.folder / ".credentials.json").unlink()
            key = {"primaryApiKey": "sk-ant-api03-dummy"}
            self.folder.with_name(".claude.json").write_text(json.dumps(key))
        else:
            key = {"auth_mode": "apikey", "OPENAI_API_KEY": "sk-dummy-stored"}
            (self.folder / "auth.json").write_text(json.dumps(key))

    def choose(self, model, effort):
        """Writes the user's choices into the tool's own settings."""
        if self.tool == "claude":
            choices = {"model": model, "effortLevel": effort}
            (self.folder / "settings.json").write_text(json.dumps(choices))
        else:
            self.configure(f'model = "{model}"\nmodel_reasoning_effort = "{effort}"')

    def configure(self, lines):
        """Adds to the top of the user's config for Codex."""
        config = self.folder / "config.toml"
        config.write_text(f"{lines}\n{config.read_text()}")

    def log_in(self, folder, who):
        """Writes a dummy login where the tool would, and returns the credential in it."""
        folder.mkdir(parents=True, exist_ok=True)
        if self.tool == "claude":
            return _log_in_to_claude(folder, who)
        (folder / "config.toml").write_text(_CODEX_CONFIG.format(url=self.api.url))
        return _log_in_to_codex(folder, who)


def _log_in_to_claude(folder, who):
    login = {
        "accessToken": f"dummy-login-of-{who}",
        "expiresAt": int(time.time() + 864_000) * 1000,
        "scopes": ["user:inference"],
        "subscriptionType": "max",
    }
    (folder / ".credentials.json").write_text(json.dumps({"claudeAiOauth": login}))
    return login["accessToken"]


def _log_in_to_codex(folder, who):
    plan = {"chatgpt_plan_type": "plus", "chatgpt_account_id": who, "chatgpt_user_id": who}
    claims = {"exp": int(time.time()) + 864_000, "https://api.openai.com/auth": plan}
    parts = [json.dumps(part).encode() for part in ({"alg": "none"}, claims, "dummy")]
    token = ".".join(base64.urlsafe_b64encode(part).decode().rstrip("=") for part in parts)
    tokens = {"id_token": token, "access_token": token, "refresh_token": "dummy", "account_id": who}
    login = {
        "auth_mode": "chatgpt",
        "tokens": tokens,
        "last_refresh": datetime.now(UTC).isoformat(),
    }
    (folder / "auth.json").write_text(json.dumps(login))
    return token
