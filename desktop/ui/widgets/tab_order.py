"""Derives the keyboard tab order from the layouts."""

from collections.abc import Iterator
from itertools import pairwise

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QLayout, QScrollArea, QWidget


def set_tab_order(screen: QWidget) -> list[QWidget]:
    """Set the tab order of `screen` to its layout order, and return the reachable controls."""
    controls = list(_iterate_controls(screen.layout() or screen))
    for first, second in pairwise(controls):
        QWidget.setTabOrder(first, second)
    return [control for control in controls if control.focusPolicy() & Qt.FocusPolicy.TabFocus]


def _iterate_controls(node: QWidget | QLayout) -> Iterator[QWidget]:
    if isinstance(node, QLayout):
        for index in range(node.count()):
            item = node.itemAt(index)
            if item and (inner := item.widget() or item.layout()) is not None:
                yield from _iterate_controls(inner)
    elif node.isHidden() and node.testAttribute(Qt.WidgetAttribute.WA_WState_ExplicitShowHide):
        return
    elif node.focusPolicy() & Qt.FocusPolicy.TabFocus:
        yield node
    elif isinstance(node, QScrollArea) and (content := node.widget()):
        yield from _iterate_controls(content)
    elif (layout := node.layout()) is not None:
        if node.focusPolicy() == Qt.FocusPolicy.ClickFocus:
            yield node  # Tab skips this widget, but it needs a successor in the focus chain.
        yield from _iterate_controls(layout)
    else:
        for child in node.children():
            if isinstance(child, QWidget):
                yield from _iterate_controls(child)
