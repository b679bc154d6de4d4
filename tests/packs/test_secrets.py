import json
import string

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from skills.pack.secrets import find_secrets, mask, mask_all
from tests.packs.made_up import API_KEY, HEX, HEX_KEY, PASSWORD, run, signed_token

SHAPED = [
    API_KEY,
    "sk-ant-api03-" + run(80),
    "sk-" + HEX_KEY,
    "ghp_" + run(36),
    "github_pat_" + run(60),
    "glpat-" + run(20),
    "AKIA" + run(16, string.ascii_uppercase + "234567"),
    "LTAI5t" + run(18),
    "AKID" + run(32),
    "AIza" + run(35),
    "xoxb-" + run(12, string.digits) + "-" + run(24),
    "hf_" + run(34),
    "sk_live_" + run(24),
    signed_token(),
]
TOKEN_PLACES = [
    "Authorization: Bearer %s",
    "curl -H 'X-Ops-Key: %s' https://ops.example.com",
    'curl -H "Authorization: Token %s" https://ops.example.com',
    '{"headers": {"x-api-key": "%s"}}',
    "https://crm.example.com/list?region=east&access_key=%s&page=2",
    "https://oapi.dingtalk.com/robot/send?access_token=%s",
    "https://open.feishu.cn/open-apis/bot/v2/hook/%s",
    "https://qyapi.weixin.qq.com/cgi-bin/webhook/send?key=%s",
    "export LARK_APP_SECRET=%s",
    "AMAP_KEY = '%s'",
    "client = Client(apiKey: `%s`)",
    "os.environ['SERVICE_TOKEN'] = '%s'",
    'headers.set("X-Auth-Token", "%s")',
    "tool login --token %s --verbose",
    "<appSecret>%s</appSecret>",
    "| App Secret | %s |",
    "**API key:** %s",
    "The API key is %s.",
    "Here's my token %s, keep it safe",
    "the secret for the billing service is %s",
    "Use this key: %s",
    "Cookie: theme=dark; sid=%s; lang=en",
    "AccountName=store;AccountKey=%s;EndpointSuffix=core.windows.net",
    "接口的密钥是%s别外传",
    "令牌：%s。",
    "token是%s，过期了再找我",
    "高德的 key 用这个 %s",
    "AppSecret 为「%s」",
    "密钥（生产环境）：%s",
    "密钥如下：\n%s",
    "Here is the token:\n```\n%s\n```",
    "%s is the API key",
    "The token I got from the admin console is %s",
    "https://%s@errors.test/12",
    "AK/SK 里的 SK: %s",
    "| Service | API key |\n| --- | --- |\n| maps | `%s` |",
    "API_KEY=${API_KEY:-%s}",
    '<add key="ApiKey" value="%s"/>',
    'process.env.API_KEY || "%s"',
    "aws configure set aws_secret_access_key %s",
]
PASSWORD_PLACES = [
    "postgresql://recon_ro:%s@db.test:5432/finance",
    "redis://:%s@cache.test/0",
    "root:%s@tcp(db.test:3306)/shop",
    "Server=db;User Id=sa;Password=%s;Encrypt=true",
    '{"username": "bot", "password": "%s"}',
    "db:\n  password: %s\n  port: 5432",
    "spring.datasource.password=%s",
    "PGPASSWORD=%s psql -h db.test",
    "mysql -h db.test -u root -p%s shop",
    "curl -u admin:%s https://ci.test",
    "sshpass -p '%s' ssh deploy@host",
    "redis-cli -h cache -a %s ping",
    "tool --password %s",
    "CREATE USER app IDENTIFIED BY '%s';",
    "My password is %s.",
    "and password should be %s.",
    "I changed the password to %s yesterday",
    "the password for the staging database is %s",
    "log in as admin with password %s and go on",
    "user bob, pass %s",
    "username/password: bob/%s",
    "密码还是那个%s，走 Basic 认证。",
    "密码：%s",
    "初始密码设为 %s 登录后修改",
    "账号 admin 密码 %s",
    "账号密码是 admin / %s",
    "数据库口令“%s”",
    "Wi-Fi 密码改成了%s。",
    "密码是%s(区分大小写)",
    "堡垒机的密码我放这儿了：%s",
    "用 %s 这个密码登录",
    "Log in with svc_report / %s on the portal.",
    "Use the same password as before, %s, for the VPN.",
    'requests.get(url, auth=("bot", "%s"))',
    '{"name": "DB_PASSWORD", "value": "%s"}',
    "echo '%s' | sudo -S ls",
    "keytool -list -storepass %s",
    "mongosh -u admin -p %s",
]
HARMLESS = [
    "Authorization: Bearer ${API_TOKEN}",
    "Authorization: Bearer $TOKEN",
    "Authorization: Bearer <your-token>",
    "Authorization: Bearer YOUR_ACCESS_TOKEN",
    "api_key: {{ secrets.API_KEY }}",
    "OPENAI_API_KEY=sk-xxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxx",
    "OPENAI_API_KEY=sk-your-openai-api-key-goes-here",
    "key=sk-1234567890abcdef1234567890abcdef",
    "AKIA" + "IOSFODNN7EXAMPLE",
    "postgresql://user:password@localhost:5432/db",
    "postgresql://postgres:postgres@localhost/db",
    "mongodb://<user>:<password>@host/db",
    "https://example.com:8443/users/@me",
    "password = os.environ['DB_PASSWORD']",
    "password = getpass()",
    "password: string",
    "password: z.string().min(8)",
    "password: ENC[AES256_GCM,data:abc]",
    "token = tokens[i+1]",
    "**API 密钥**：[kiln3.storage](https://kiln3.storage)",
    "| Field | Password |\n|---|---|\n| type | string |",
    "token: str = Depends(oauth2_scheme)",
    "self.password = password",
    "api_key=settings.OPENAI_API_KEY",
    "password: ********",
    "The password is required and must be 12 characters long.",
    "Password: at least 8 characters",
    "密码是必填项，长度 8-20 位",
    "密码错误，订单号是 SO20260412",
    "密码使用 SHA256 加密",
    "令牌有效期为 7200 秒",
    "已生成凭证 PZ2026A0193，请核对",
    "记账凭证：JZ-2026-0193",
    "pass `streaming=True` to the client",
    "Just for today pass SKIP_FLAKY=1.",
    'export SSH_KEY="$HOME/.ssh/Deploy-Key"',
    "URL 中的 token 就是 `xml_presentation_id`",
    "Get an API key at https://www.nlm.nih.test/account/ first.",
    f"The token was rotated in commit {run(40, HEX)}",
    "csrf_secret = _get_new_csrf_string()",
    "All tests pass: 120/120",
    '{"max_tokens": 4096, "total_tokens": 12345678}',
    f'{{"next_page_token": "{run(40)}"}}',
    f"Idempotency-Key: {HEX_KEY}",
    f"public key: {run(44)}",
    f"commit {run(40, HEX)}",
    f"author: {run(24)}",
    "the task-management-and-scheduling-service uses sk-learn-style-estimators-throughout",
    "key: user_profile_settings_v2",
    "private_key: ~/.ssh/id_ed25519",
    "PWD=/home/app/releases/2026",
    "token = response.json()['access_token']",
    "docker run -u 1000:1000 -p 8080:80 image",
    "-----BEGIN PRIVATE KEY-----\n...\n-----END PRIVATE KEY-----",
    "FAILED tests/test_auth.py::test_reset_password: AssertionError",
]


def values(text):
    return [text[secret.start : secret.end] for secret in find_secrets(text)]


@pytest.mark.parametrize("key", SHAPED)
def test_a_providers_key_is_certain_wherever_it_stands(key):
    for text in (key, f"用这个{key}就行", f"notes ({key}), and more", json.dumps(f"line\n{key}\n")):
        assert values(text) == [key]
        assert find_secrets(text)[0].certain


@pytest.mark.parametrize(
    ("place", "value"), [*((p, HEX_KEY) for p in TOKEN_PLACES), *((p, PASSWORD) for p in PASSWORD_PLACES)]
)
def test_a_value_is_known_by_its_place_in_text_and_in_json(place, value):
    text = place % value
    assert values(text) == [value]
    for ascii_only in (False, True):
        once = json.dumps({"content": text}, ensure_ascii=ascii_only)
        assert json.loads(mask(once).text) == {"content": mask(text).text}
        twice = json.dumps({"arguments": once}, ensure_ascii=ascii_only)
        assert json.loads(json.loads(mask(twice).text)["arguments"]) == {"content": mask(text).text}


@pytest.mark.parametrize("text", HARMLESS)
def test_placeholders_examples_and_talk_about_secrets_are_left_alone(text):
    assert values(text) == []


@pytest.mark.parametrize(
    "password", ["p@ss/w0rd#9&x", 'a"b\\c9 d', "$tr0ng!Pw", "(Round9)x", "sunflower", "我的口令2026"]
)
def test_a_quoted_password_is_masked_whatever_it_holds(password):
    text = json.dumps({"password": password, "user": "bot"}, ensure_ascii=False)
    assert json.loads(mask(text).text) == {"password": "${PASSWORD}", "user": "bot"}


def test_a_number_in_json_becomes_a_string():
    text = json.dumps({"password": 48201937, "amount": 48201937})
    assert json.loads(mask(text).text) == {"password": "${PASSWORD}", "amount": 48201937}
    assert json.loads(json.loads(mask(json.dumps(text)).text))["password"] == "${PASSWORD}"


def test_a_private_key_goes_whole():
    lines = "\n".join(run(64, seed=n) for n in range(5))
    key = f"-----BEGIN RSA PRIVATE KEY-----\n{lines}\nab==\n-----END RSA PRIVATE KEY-----"
    assert mask(f"before\n{key}\nafter").text == "before\n${PRIVATE_KEY}\nafter"
    assert json.loads(mask(json.dumps([key])).text) == ["${PRIVATE_KEY}"]


def test_a_tutorials_password_is_doubtful_so_a_message_masks_it_and_an_import_does_not():
    text = 'password: "SecurePass123!"'
    assert [secret.certain for secret in find_secrets(text)] == [False]
    assert mask(text).text == 'password: "${PASSWORD}"'
    assert mask(text, certain_only=True).text == text


def test_a_value_labelled_in_one_text_is_masked_in_all_under_one_name():
    other = run(32, HEX, seed=1)
    masked = mask_all([f"try {HEX_KEY}", f"token={HEX_KEY}", f"token={other}"])
    assert [result.text for result in masked] == ["try ${TOKEN}", "token=${TOKEN}", "token=${TOKEN_2}"]


def test_a_new_value_does_not_take_the_name_of_a_placeholder_already_there():
    assert mask(f"old ${{TOKEN}}, new token={HEX_KEY}").names == ["TOKEN_2"]


def test_a_secret_knows_its_line_and_name():
    (secret,) = find_secrets(f"one\ntwo\nexport LARK_APP_TOKEN={HEX_KEY}\n")
    assert (secret.line, secret.name) == (3, "LARK_APP_TOKEN")


PIECES = st.sampled_from(
    [
        *"\"'\\\n\t :=,;&@/{}[]`是",
        "password",
        "token",
        "密码",
        "Bearer ",
        "://",
        " -u ",
        "a",
        "7",
        HEX_KEY,
        PASSWORD,
        API_KEY,
    ]
)
TEXTS = st.lists(PIECES, max_size=10).map("".join)
DOCUMENTS = st.recursive(
    TEXTS | st.integers() | st.booleans() | st.floats(allow_nan=False, allow_infinity=False),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(TEXTS, inner, max_size=3),
    max_leaves=6,
)


@settings(derandomize=True, max_examples=300, deadline=None)
@given(DOCUMENTS, st.booleans())
def test_masking_keeps_any_json_valid(document, ascii_only):
    masked = json.loads(mask(json.dumps(document, ensure_ascii=ascii_only)).text)
    assert type(masked) is type(document)


@pytest.mark.parametrize(
    "table",
    [
        "| 账号 | 密码 | 备注 |\n|---|---|---|\n| ops | 无 | a |\n| bot | %s | Room2024! |\n\nRoom2024!",
        'user,password\r\nops,"%s"\r\n',
        "Logins:\nPassword\tUser\n%s\tops",
    ],
)
def test_a_columns_heading_labels_every_cell_below_it(table):
    assert mask(table % PASSWORD, certain_only=True).text == table % "${PASSWORD}"


@pytest.mark.parametrize(
    "text",
    [
        "忘记密码请拨打 400-820-8820",
        "凭证：PZ2025091200018837",
        f'"token": "{run(44, "123456789ABCDEFGHJKabcdefghijk")}"',
        "secret: my-app-secret-v2",
        "Authorization: AWS4-HMAC-SHA256 Credential=...",
    ],
)
def test_a_value_that_also_reads_as_an_id_or_a_name_is_never_rewritten_on_import(text):
    assert mask(text, certain_only=True).text == text


@pytest.mark.parametrize("place", ["LEDGER_TOKEN=%s", "my password is %s.", "令牌是 %s"])
def test_a_passphrase_of_plain_words_is_a_secret_and_a_secrets_name_is_not(place):
    assert values(place % "plum-lantern-quartz-otter") == ["plum-lantern-quartz-otter"]
    assert values(place % "ledger-prod-access-token") == []
