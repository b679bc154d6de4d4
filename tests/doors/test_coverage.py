"""The API does all that the library's pages do. A new page must name its operations here."""

from cadau.api.docs import openapi
from cadau.discovery import routes

OPERATIONS = {
    "skills": "list_skills list_function_types",
    "suggest_skills": "list_skills",
    "skill": "get_skill",
    "new_skill": "create_skill",
    "edit_skill": "update_skill",
    "check_skill": "check_skill",
    "skill_state": "pause_skill resume_skill archive_skill restore_skill copy_skill",
    "skill_owner": "set_owner list_members",
    "bulk": "archive_skill restore_skill export_skill import_skills",
    "summarise_type": "infer_function_type",
    "summarise_type_progress": "get_job",
    "skill_history": "list_versions get_version",
    "skill_diff": "diff_versions",
    "roll_back": "diff_versions roll_back_skill",
    "withdraw": "withdraw_version",
    "purge": "purge_value",
    "skill_files": "get_skill get_file",
    "download_file": "get_file",
    "edit_file": "put_file",
    "upload_files": "put_file",
    "remove_file": "delete_file",
    "import_skills": "import_skills",
    "export_skill": "export_skill",
    "export_workspace": "export_skills",
    "try_message": "recall",
    "explain_test": "recall",
    "keep_tried": "add_trigger_test",
    "skill_tests": "list_trigger_tests add_trigger_test run_trigger_tests",
    "remove_test": "remove_trigger_test",
    "import_tests": "import_trigger_tests",
    "export_tests": "export_trigger_tests",
    "test_effect": "try_change",
    "review": "list_proposals",
    "proposal": "get_proposal preview_proposal approve_proposal merge_proposal reject_proposal",
    "edit_proposal": "edit_proposal",
    "insights": "get_insights",
    "skill_usage": "get_insights",
    "health": "list_troubles",
    "skill_health": "list_troubles",
    "troubles": "list_troubles",
    "audit": "list_audit_events",
    "audit_skills": "list_skills",
    "audit_csv": "list_audit_events",
    "audit_jsonl": "list_audit_events",
    "connect": "create_feed list_feeds revoke_feed",
}
# Rendering Markdown, and an operator's folders on the server's disk.
PAGES_ONLY = {"preview_skill", "folders", "detach_folder"}


def operations():
    return [operation for methods in openapi()["paths"].values() for operation in methods.values()]


def test_every_page_has_its_operations():
    assert {route.name for route in routes("skills.pages")} - PAGES_ONLY == OPERATIONS.keys()
    assert set(" ".join(OPERATIONS.values()).split()) - {one["operationId"] for one in operations()} == set()


def test_every_list_comes_in_pages(admin, skill):
    lists = [path for path, methods in openapi()["paths"].items() if is_list(methods.get("get"))]
    assert len(lists) > 10
    agent = admin.api.post("/api/v1/agents", {"name": "Clerk"}).json()
    for path in lists:
        url = path.format(skill_id=skill.pk, agent_id=agent["id"])
        answer = admin.api.get(url, {"page_size": 1})
        assert (answer.json().keys(), len(answer.json()["results"]) <= 1) == ({"results", "next"}, True), path
        assert admin.api.get(url, {"page_size": 1}, headers={"If-None-Match": answer["ETag"]}).status_code == 304
        assert admin.api.get(url, {"page_size": 201}).status_code == 400, path


def is_list(operation):
    return operation is not None and operation["operationId"].startswith("list_")
