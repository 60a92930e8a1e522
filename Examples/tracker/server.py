"""A server with less than the reference API, for the tracker's backend to be tested against. It keeps nothing on disk."""

import itertools
import json
import secrets
import sys
import threading
from datetime import UTC, datetime
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import Any
from urllib.parse import parse_qsl, urlsplit

Record = dict[str, Any]
Answer = tuple[int, Record]

MOST_PROJECTS = 3
LARGEST_PAGE = 20
NOT_FOUND: Answer = (404, {"detail": "Not found"})
TABLES: dict[str, dict[str, Record]] = {"projects": {}, "labels": {}, "tasks": {}}
TOKENS: set[str] = set()
IDS = itertools.count(1)
LOCK = threading.Lock()


def sign_in(form: dict[str, str]) -> Answer:
    if (form.get("username"), form.get("password")) != ("demo@example.com", "demo-password"):
        return 400, {"detail": "Incorrect email or password"}
    TOKENS.add(token := secrets.token_hex(16))
    return 200, {"access_token": token, "token_type": "bearer"}


def save(name: str, record: Record) -> Answer:
    title = "title" if name == "tasks" else "name"
    if not 0 < len(record.get(title) or "") <= 100:
        return 422, {"detail": [{"loc": ["body", title], "msg": "Use 1 to 100 characters."}]}
    TABLES[name][record["id"]] = record
    return 200, record


def on_records(method: str, name: str, rest: list[str], query: dict[str, str], body: Record) -> Answer:
    table = TABLES[name]
    match method, rest:
        case "GET", [""]:
            skip, limit = int(query.get("skip", 0)), min(int(query.get("limit", LARGEST_PAGE)), LARGEST_PAGE)
            return 200, {"data": list(table.values())[skip : skip + limit], "count": len(table)}
        case "POST", [""] if name == "projects" and len(table) >= MOST_PROJECTS:
            return 402, {"detail": "Plan limit reached"}
        case "POST", [""]:
            return save(name, {**body, "id": str(next(IDS))})
        case "GET", [key] if key in table:
            return 200, table[key]
        case "PUT", [key] if key in table:
            return save(name, {**body, "id": key, "finished": table[key].get("finished")})
        case "DELETE", [key] if key in table:
            del table[key]
            return 200, {"message": "Deleted"}
        case "POST", [key, "complete"] if name == "tasks" and key in table:
            return save(name, {**table[key], "done": True, "finished": datetime.now(UTC).isoformat()})
    return NOT_FOUND


class Handler(BaseHTTPRequestHandler):
    def answer(self) -> Answer:
        url = urlsplit(self.path)
        text = self.rfile.read(int(self.headers.get("Content-Length", 0))).decode()
        match self.command, url.path.removeprefix("/api/v1/").split("/"):
            case "GET", ["health"]:
                return 200, {"status": "ok"}
            case "POST", ["login", "access-token"]:
                return sign_in(dict(parse_qsl(text)))
            case _ if self.headers.get("Authorization", "").removeprefix("Bearer ") not in TOKENS:
                return 403, {"detail": "Could not validate credentials"}
            case "GET", ["users", "me"]:
                return 200, {"id": "1", "email": "demo@example.com", "full_name": "Demo User"}
            case method, [name, *rest] if name in TABLES:
                return on_records(method, name, rest, dict(parse_qsl(url.query)), json.loads(text or "{}"))
        return NOT_FOUND

    def reply(self) -> None:
        with LOCK:
            status, answer = self.answer()
            body = json.dumps(answer).encode()
        self.send_response(status)
        self.send_header("Content-Type", "application/json")
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body)

    do_GET = do_POST = do_PUT = do_DELETE = reply


if __name__ == "__main__":
    server = ThreadingHTTPServer(("127.0.0.1", int(sys.argv[1])), Handler)
    print(f"http://127.0.0.1:{server.server_port}/api/v1", flush=True)
    server.serve_forever()
