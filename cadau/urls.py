from django.contrib import admin
from django.urls import include, path

from cadau.discovery import routes

_PAGES = ("cadau.workspaces.pages", "skills.pages", "conversations.pages")
_API = ("skills.api", "conversations.api", "cadau.api", "cadau.jobs.api", "cadau.workspaces.api")

urlpatterns = [
    path("api/v1/", include((routes(*_API), "api"))),
    path("w/<slug:workspace>/", include(routes(*_PAGES))),
    *routes(*_PAGES, *_API, name="site_urlpatterns"),
    path("accounts/", include("allauth.urls")),
    path("admin/", admin.site.urls),
]

handler400 = "cadau.error_pages.bad_request"
handler403 = "cadau.error_pages.forbidden"
handler404 = "cadau.error_pages.not_found"
handler500 = "cadau.error_pages.server_error"
