"""The basic widgets and layouts of every page."""

from desktop.ui.widgets.art import Art, Icon, Meter
from desktop.ui.widgets.buttons import Button, Card, Options, Switch
from desktop.ui.widgets.inputs import Dropdown, Field, create_labelled_column, create_search_field
from desktop.ui.widgets.layouts import STRETCH, Column, Grid, Row, centre_widget
from desktop.ui.widgets.surfaces import Panel
from desktop.ui.widgets.tab_order import set_tab_order
from desktop.ui.widgets.text import (
    Label,
    WordLabel,
    announce_text,
    escape_tooltip,
    isolate_bidi,
    truncate_text,
)

__all__ = [
    "STRETCH",
    "Art",
    "Button",
    "Card",
    "Column",
    "Dropdown",
    "Field",
    "Grid",
    "Icon",
    "Label",
    "Meter",
    "Options",
    "Panel",
    "Row",
    "Switch",
    "WordLabel",
    "announce_text",
    "centre_widget",
    "create_labelled_column",
    "create_search_field",
    "escape_tooltip",
    "isolate_bidi",
    "set_tab_order",
    "truncate_text",
]
