"""The login page, which lists the profiles."""

from functools import partial

from PySide6.QtWidgets import QWidget

from desktop.features.profiles.login_service import LoginService
from desktop.features.profiles.ui.profile_form import ProfileForm, WelcomeForm
from desktop.session import Profile
from desktop.ui.components import create_avatar, create_mascot
from desktop.ui.context import AppContext, AppPage
from desktop.ui.profile_search import search_profiles
from desktop.ui.routes import CourseRoute, HomeRoute, SignInRoute
from desktop.ui.slots import Slots
from desktop.ui.widgets import (
    STRETCH,
    Button,
    Card,
    Column,
    Grid,
    Icon,
    Label,
    Row,
    WordLabel,
    centre_widget,
    create_search_field,
    isolate_bidi,
    set_tab_order,
)

# With more than `_MAX_LARGE_CARDS` (9) profiles, the page uses small cards and a search field. With
# more than `_MAX_UNPAGED_CARDS` (39) matches, it first shows only `_FIRST_PAGE_SIZE` (11).
_MAX_LARGE_CARDS, _MAX_UNPAGED_CARDS, _FIRST_PAGE_SIZE = 9, 39, 11
# The "Show more" button adds at most `_PAGE_SIZE` (200) profile cards, because creating more would
# block the UI thread noticeably.
_PAGE_SIZE = 200


class ProfilesPage(AppPage):
    accepts_dropped_files = True

    def __init__(
        self, context: AppContext, login: LoginService, slots: Slots, course_id: str | None
    ) -> None:
        super().__init__(context)
        self._login, self._slots, self._course_id = login, slots, course_id
        self._profiles: list[Profile] = []
        self._cards = Column()

    def on_enter(self) -> None:
        self.context.learner.set_profile(None)
        self._profiles = self.context.profiles.list_profiles()
        if self._profiles:
            self.rebuild_content()
        else:
            self._open_profile_form()

    def build_content(self) -> None:
        title = self.tr("Who is learning today?")
        self.setAccessibleName(title)
        self._cards = Column()
        if len(self._profiles) > _MAX_LARGE_CARDS:
            self._search = create_search_field(self.tr("Find your name"), self._show_cards)
            self._search.submitted.connect(self._sign_in_single_match)
            self.header.add(create_mascot("hello", 48)).add(Label(title, "title"), stretch=3)
            self.header.add(self._search, stretch=2)
            self.body.add(self._cards, STRETCH)
        else:
            heading = (
                centre_widget(create_mascot("hello", 96)),
                Label(title, "title", centred=True),
            )
            self.body.add(STRETCH, *heading, self._cards, STRETCH, STRETCH)
        self._show_cards("")
        self.footer.add(*self._create_login_actions())

    def _create_login_actions(self) -> list[Button]:
        buttons = self._slots.create_login_actions(self._open_home)
        if self.context.machine_config.full_screen:  # A full-screen window has no close button.
            label = self.tr("Close Keenly")
            buttons.append(Button(label, self.navigator.close, "quiet", "cross", icon_only=True))
        return buttons

    def _sign_in(self, profile: Profile) -> None:
        self.navigator.push_page(SignInRoute(profile, self._open_home))

    def _sign_in_single_match(self) -> None:
        if len(matches := search_profiles(self._profiles, self._search.text())) == 1:
            self._sign_in(matches[0])

    def _show_cards(self, query: str, max_count: int = _FIRST_PAGE_SIZE) -> None:
        matches = search_profiles(self._profiles, query)
        visible_profiles = matches if len(matches) <= _MAX_UNPAGED_CARDS else matches[:max_count]
        large = len(self._profiles) <= _MAX_LARGE_CARDS
        size = 88 if large else 36
        several_classes = len({profile.class_name for profile in self._profiles}) > 1
        cards = []
        for profile in visible_profiles:
            class_name = profile.class_name if several_classes else None
            content = _create_card_layout(
                create_avatar(profile.picture, size), profile.name, class_name, large=large
            )
            cards.append(Card(profile.name, partial(self._sign_in, profile), content))
        new_label = self.tr("New learner")
        cards.append(
            Card(
                new_label,
                self._open_profile_form,
                _create_card_layout(Icon("plus", size), new_label, None, large=large),
            )
        )
        self._cards.delete_items()
        self._cards.add(Grid(cards, cell=175, centred=large, gap=14 if large else 2))
        if next_page_size := min(_PAGE_SIZE, len(matches) - len(visible_profiles)):
            show_more = partial(self._show_cards, query, len(visible_profiles) + next_page_size)
            self._cards.add(
                centre_widget(
                    Button(self.tr("Show %n more", "", next_page_size), show_more, "quiet", "down")
                )
            )
        set_tab_order(self)

    def _open_profile_form(self) -> None:
        if self._profiles:
            self.navigator.push_page(ProfileForm(self.context, self._login, None, self._open_home))
        else:
            self.navigator.push_page(
                WelcomeForm(self.context, self._login, self._open_home, self._create_login_actions)
            )

    def _open_home(self, profile: Profile) -> None:
        navigator = self.navigator
        self.context.learner.set_profile(profile)
        (navigator.push_page if navigator.current_page is self else navigator.replace_page)(
            HomeRoute()
        )
        if self._course_id:
            navigator.push_page(CourseRoute(self._course_id))


def _create_card_layout(
    art: QWidget, name: str, class_name: str | None, *, large: bool
) -> Row | Column:
    if large:
        return Column(centre_widget(art), WordLabel(name, 20), gap=6, margin=18)
    row = Row(art, gap=8, margin=(14, 10)).add(WordLabel(name, 18), stretch=1)
    return row.add(Label(isolate_bidi(class_name), "small")) if class_name else row
