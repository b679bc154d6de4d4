"""The invoice story's cast: a ledger API, and what the scripted model writes."""

import json

from tests.messages.helpers import TOKEN, bearing

NAME = "发票识别入账"
DISTILLER = "Turn a conversation into a skill"
TYPE_SUMMARISER = "Name what this skill does"


def open_books(ledger, token=TOKEN):
    """The ledger takes entries from whoever has the token, which it echoes as careless servers do."""
    entries = []

    def book(request):
        if request.headers["Authorization"] != f"Bearer {token}":
            return 401, {"error": "unknown token"}
        entries.append(json.loads(request.body))
        return 201, {"id": f"E{len(entries)}", "status": "booked", "note": f"booked with {token}"}

    ledger.routes["/api/entries"] = book
    return entries


def booking(ledger, invoice_no, amount):
    entry = {"invoice_no": invoice_no, "amount": amount, "account": "6602"}
    return bearing(f"{ledger.url}/api/entries", "POST", json=entry)


def script_deposit(model, ledger):
    model.when(TYPE_SUMMARISER, "发票入账")
    model.when(
        DISTILLER,
        f"""<think>用户想把入账流程留下来。</think>
---
name: {NAME}
description: |
  适用：“发票入账”“识别发票”；用户上传发票并要求记到账本。
  不适用：开具发票、闲聊。
---
## 使用说明
1. 读出发票号码和金额。
2. 差旅费一律记 6602 科目。

## 接口与调用
- `POST {ledger.url}/api/entries`，请求头 `Authorization: Bearer ${{LEDGER_TOKEN}}`。
- 字段 `invoice_no`、`amount`、`account`。

## 完成标准
- 返回的 `status` 是 `booked`。

## 失败信号
- 返回错误时停下，告诉用户。
""",
    )
