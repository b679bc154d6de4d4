import pytest
from axe_playwright_python.sync_playwright import Axe

from tests.finish.tour import move_in, visit_all
from tests.model_server import ModelServer

pytestmark = pytest.mark.browser

LOOKS = {
    "wide, light, English": {"viewport": {"width": 1440, "height": 900}, "color_scheme": "light", "locale": "en"},
    "narrow, dark, Chinese": {"viewport": {"width": 390, "height": 844}, "color_scheme": "dark", "locale": "zh-CN"},
}


def faults_of(page):
    # To preload, axe copies stylesheets into the page, which the Content-Security-Policy reports as an error.
    violations = Axe().run(page, options={"resultTypes": ["violations"], "preload": False}).response["violations"]
    faults = [
        (found["id"], found["nodes"][0]["html"]) for found in violations if found["impact"] in ("serious", "critical")
    ]
    return faults + ["scrolls sideways"] * page.evaluate("document.documentElement.scrollWidth > innerWidth")


@pytest.mark.parametrize("look", LOOKS)
def test_every_page_is_accessible_fits_its_window_and_logs_no_error(start_cadau, new_page, look):
    page = new_page(**LOOKS[look])
    with ModelServer() as model:
        cadau = start_cadau(**model.environment)
        faults = {kind: faults_of(page) for kind in visit_all(page, cadau.url, move_in(cadau, model, page))}
    page.context.clear_cookies()
    faults |= {f"signed out: {kind}": faults_of(page) for kind in visit_all(page, cadau.url, ["/accounts/login/"])}

    assert {"conversation", "proposal", "roll_back", "edit_file", "api:docs", "admin:index"} <= set(faults)
    assert {kind: found for kind, found in faults.items() if found} == {}
