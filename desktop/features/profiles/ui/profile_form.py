"""The form that creates or edits a profile's name, picture and language."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

from desktop.features.profiles.login_service import LoginService
from desktop.features.profiles.ui.pin_page import require_instructor_pin
from desktop.session import Profile
from desktop.ui.components import create_avatar, create_mascot
from desktop.ui.context import AppContext, AppPage
from desktop.ui.translations import LANGUAGE_NAMES
from desktop.ui.widgets import (
    STRETCH,
    Button,
    Card,
    Column,
    Dropdown,
    Field,
    Grid,
    Label,
    Row,
    announce_text,
    centre_widget,
    create_labelled_column,
)

_MAX_NAME_LENGTH = 60


class ProfileForm(AppPage):
    MAX_CONTENT_WIDTH = 800

    def __init__(
        self,
        context: AppContext,
        login: LoginService,
        profile: Profile | None,
        on_saved: Callable[[Profile], object],
    ) -> None:
        super().__init__(context)
        self._login = login
        self._profile, self._on_saved = profile, on_saved
        self._name = profile.name if profile else ""
        self._picture = profile.picture if profile else self._get_least_used_picture()

    def _get_picture_names(self) -> dict[str, str]:
        return {
            "🦊": self.tr("Fox"),
            "🐼": self.tr("Panda"),
            "🐸": self.tr("Frog"),
            "🦁": self.tr("Lion"),
            "🐙": self.tr("Octopus"),
            "🦄": self.tr("Unicorn"),
            "🐢": self.tr("Turtle"),
            "🦋": self.tr("Butterfly"),
            "🐳": self.tr("Whale"),
            "🦖": self.tr("Dinosaur"),
            "🚀": self.tr("Rocket"),
            "⚽": self.tr("Ball"),
            "🎸": self.tr("Guitar"),
            "🌻": self.tr("Sunflower"),
            "🍉": self.tr("Watermelon"),
            "🌈": self.tr("Rainbow"),
        }

    def _get_least_used_picture(self) -> str:
        used_pictures = [profile.picture for profile in self.context.profiles.list_profiles()]
        return min(self._get_picture_names(), key=used_pictures.count)

    def build_content(self) -> None:
        self.build_heading()
        name_prompt, language_prompt = (
            self.tr("What's your name?"),
            self.tr("Which language do you speak?"),
        )
        self._field = self.default_focus = Field(name_prompt)
        self._field.setMaxLength(_MAX_NAME_LENGTH)
        self._field.setText(self._name)
        self._field.textChanged.connect(self._set_name)
        self._field.submitted.connect(self._submit_form)
        self._error_label = Label(style="error")
        language = Dropdown(
            language_prompt, LANGUAGE_NAMES, self.context.learner.language, self._set_language
        )
        questions = Row(gap=20)
        questions.add(create_labelled_column(self._field), stretch=1)
        questions.add(create_labelled_column(language), stretch=1)
        self._cards = {
            emoji: Card(
                name,
                partial(self._select_picture, emoji),
                Column(centre_widget(create_avatar(emoji, 48)), margin=(0, 16)),
            )
            for emoji, name in self._get_picture_names().items()
        }
        self._select_picture(self._picture)
        pictures = Column(Label(self.tr("Pick your picture"), "strong"), gap=6)
        pictures.add(Grid(self._cards.values(), cell=78))
        save = self.tr("Save") if self._profile else self.tr("Let's go")
        submit_row = (
            Row()
            .add(self._error_label, stretch=1)
            .add(Button(save, self._submit_form, "primary", "check"))
        )
        self.body.add(questions, pictures, submit_row, STRETCH)

    def build_heading(self) -> None:
        """Add the heading above the form."""
        self.set_title(self.tr("About you") if self._profile else self.tr("New learner"))

    def _select_picture(self, picture: str) -> None:
        self._picture = picture
        for emoji, card in self._cards.items():
            card.setCheckable(True)
            card.setChecked(emoji == picture)

    def _set_name(self, name: str) -> None:
        self._name = name

    def _set_language(self, language: str) -> None:
        self.context.learner.set_language(language)
        self.rebuild_content()

    def _submit_form(self) -> None:
        name, profiles, language = (
            self._field.text().strip(),
            self.context.profiles,
            self.context.learner.language,
        )
        if not name:
            self._error_label.setText(self.tr("Type your name first."))
            announce_text(self, self._error_label.text())
            self._field.setFocus()
        elif self._profile:
            changed = replace(self._profile, name=name, picture=self._picture, language=language)

            def save_changes() -> None:
                self._on_saved(profiles.save_profile(changed))

            if name == self._profile.name:
                save_changes()
            else:
                require_instructor_pin(self.context, self._login, save_changes)
        else:
            self._on_saved(profiles.create_profile(name, self._picture, language))

    def go_back(self) -> None:
        if self._profile:
            self.context.learner.set_profile(self._profile)
        super().go_back()


class WelcomeForm(ProfileForm):
    """The profile creation form that is shown at startup if no profile exists."""

    accepts_dropped_files = True

    def __init__(
        self,
        context: AppContext,
        login: LoginService,
        on_saved: Callable[[Profile], object],
        create_login_actions: Callable[[], list[Button]],
    ) -> None:
        super().__init__(context, login, None, on_saved)
        self._create_login_actions = create_login_actions

    def on_enter(self) -> None:
        if self.context.profiles.list_profiles():
            self.navigator.pop_page()
        else:
            self.rebuild_content()

    def build_heading(self) -> None:
        title = self.tr("Welcome to Keenly")
        self.setAccessibleName(title)
        about = Label(self.tr("Learn words from pictures, at your own pace."), "muted")
        lines = Column(STRETCH, Label(title, "title"), about, STRETCH, gap=0)
        self.body.add(STRETCH, Row(create_mascot("hello", 88), gap=16).add(lines, stretch=1))
        self.footer.add(*self._create_login_actions())

    def go_back(self) -> None:
        """Do nothing, since there is no previous page to show."""
