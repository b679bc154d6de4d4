import time
from typing import Any

from django import forms
from django.contrib import messages
from django.core.cache import cache
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import render
from django.urls import path
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from cadau.errors import Invalid, TooLarge
from cadau.workspaces.access import Actor
from cadau.workspaces.page import go, is_htmx, page
from conversations.actions.importing import import_conversations
from conversations.transcripts.reading import check_size, read_transcripts

REPORT_SECONDS = 0.25


class ImportForm(forms.Form):
    file = forms.FileField(
        label=gettext_lazy("A file"),
        required=False,
        help_text=gettext_lazy(
            "A Claude Code or Codex log, ChatGPT's export zip, an Open WebUI export, "
            "or OpenAI, Anthropic or ShareGPT JSON."
        ),
        widget=forms.FileInput(attrs={"accept": ".json,.jsonl,.zip,.txt,.md"}),
    )
    text = forms.CharField(
        label=gettext_lazy("Or paste a chat"),
        required=False,
        help_text=gettext_lazy("Start each turn with its speaker, such as “User:” and “Assistant:”."),
        widget=forms.Textarea(attrs={"rows": 10, "placeholder": " "}),
    )

    def content(self) -> bytes:
        if not self.is_valid():
            raise Invalid(" ".join(str(error) for errors in self.errors.values() for error in errors))
        if file := self.cleaned_data["file"]:
            check_size(file.size)
            return file.read()
        if not self.cleaned_data["text"]:
            raise Invalid(_("Choose a file, or paste a chat."))
        return self.cleaned_data["text"].encode()


class Progress:
    """Leaves the share that is done where the page can ask for it while its upload waits for an answer."""

    def __init__(self, actor: Actor) -> None:
        self.key, self.reported = f"import-progress:{actor.user_id}", 0.0

    def __call__(self, share: float) -> None:
        if time.monotonic() - self.reported > REPORT_SECONDS:
            self.reported = time.monotonic()
            cache.set(self.key, share, 60)


@page(methods="GET POST")
def import_conversation(request: HttpRequest, actor: Actor) -> HttpResponse:
    """A file with several conversations stays in the browser, which sends it again with the choice."""
    if request.method != "POST":
        return render(request, "deposit/import.html", {"form": ImportForm()})
    form, progress = ImportForm(request.POST, request.FILES), Progress(actor)
    context: dict[str, Any] = {"form": form}
    try:
        transcripts = read_transcripts(form.content())
        chosen = [int(index) for index in request.POST.getlist("choose") if index.isdecimal() and len(index) < 9]
        if len(transcripts) == 1 or chosen:
            stored = import_conversations(actor=actor, transcripts=transcripts, chosen=chosen, progress=progress)
            if len(stored) > 1:
                messages.success(request, _("Imported %(count)d conversations.") % {"count": len(stored)})
            return go(request, actor, "conversation", stored[0].pk)
        context["found"] = [(one.title, len(one.raw)) for one in transcripts]
    except (Invalid, TooLarge) as refusal:
        context["problem"] = str(refusal)
    finally:
        cache.delete(progress.key)
    return render(request, "deposit/_import_result.html" if is_htmx(request) else "deposit/import.html", context)


@page()
def import_progress(request: HttpRequest, actor: Actor) -> HttpResponse:
    return JsonResponse({"share": cache.get(Progress(actor).key)})


urlpatterns = [
    path("messages/import", import_conversation, name="import_conversation"),
    path("messages/import/progress", import_progress, name="import_conversation_progress"),
]
