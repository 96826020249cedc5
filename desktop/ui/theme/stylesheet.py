"""The palette and style sheet for standard Qt widgets. Custom widgets paint themselves."""

from PySide6.QtGui import QColor, QPalette

from desktop.ui.theme.theme import DISPLAY_FAMILY, TEXT_FAMILY, theme


def create_palette() -> QPalette:
    """Return the Qt palette for the current theme."""
    colours, role = theme.colours, QPalette.ColorRole
    result = QPalette(QColor(colours.surface), QColor(colours.page))
    for roles, colour in (
        ((role.WindowText, role.Text, role.ButtonText, role.ToolTipText), colours.ink),
        ((role.Base, role.ToolTipBase), colours.surface),
        ((role.AlternateBase,), colours.page),
        ((role.PlaceholderText,), colours.muted),
        ((role.Highlight, role.Accent), colours.accent),
        ((role.HighlightedText,), colours.on_accent),
    ):
        for colour_role in roles:
            result.setColor(colour_role, QColor(colour))
    return result


def build_stylesheet() -> str:
    """Return the Qt style sheet for the current theme and zoom."""
    c, px, text = theme.colours, theme.scale_length, theme.scale_text
    display = f'font-family: "{DISPLAY_FAMILY}", "{TEXT_FAMILY}"'
    return f"""
    QWidget {{ font-family: "{TEXT_FAMILY}"; font-size: {text(17)}px; color: {c.ink}; }}
    QMainWindow, TaskDialog {{ background: {c.page}; }}
    QLabel[role="muted"] {{ color: {c.muted}; }}
    QLabel[role="small"] {{ color: {c.muted}; font-size: {text(15)}px; }}
    QLabel[role="caption"] {{ color: {c.muted}; font-size: {text(20)}px; }}
    QLabel[role="strong"] {{ font-weight: bold; font-size: {text(18)}px; }}
    QLabel[role="error"] {{ color: {c.bad}; font-weight: bold; }}
    QLabel[role="heading"] {{ {display}; font-size: {text(21)}px; }}
    QLabel[role="title"] {{ {display}; font-size: {text(30)}px; }}
    QWidget[tone="banner"] QLabel {{ color: {c.on_banner}; }}
    QWidget[tone="ink"] QLabel {{ color: {c.page}; }}
    QWidget#bar {{ min-height: {text(54) + px(22)}px; }}
    QToolTip {{ background: {c.surface}; color: {c.ink}; border: 1px solid {c.edge};
        padding: {px(4)}px; font-size: {text(15)}px; }}
    QLineEdit, QPlainTextEdit, QComboBox {{ background: {c.surface}; padding: {px(8)}px {px(12)}px;
        border: {px(2)}px solid {c.edge}; border-radius: {px(12)}px;
        placeholder-text-color: {c.muted}; }}
    QLineEdit:focus, QPlainTextEdit:focus, QComboBox:focus {{ border-color: {c.accent};
        background: {c.accent_soft}; }}
    QLineEdit[role="answer"] {{ font-size: {text(30)}px; font-weight: bold; }}
    QComboBox {{ combobox-popup: 0; }}
    Dropdown QAbstractItemView::item {{ min-height: {text(30)}px; padding: 0 {px(10)}px; }}
    Dropdown QAbstractItemView::item:selected {{ background: {c.accent}; color: {c.on_accent}; }}
    QComboBox::drop-down {{ border: none; width: {px(32)}px; }}
    QAbstractItemView {{ background: {c.surface}; alternate-background-color: {c.page};
        border: 1px solid {c.line}; gridline-color: {c.line};
        selection-background-color: {c.accent}; selection-color: {c.on_accent}; }}
    QAbstractItemView QLineEdit {{ padding: 0; border-radius: 0; }}
    QHeaderView {{ border: none; }}
    QHeaderView::section, QTableCornerButton::section {{ background: {c.sunken}; border: none;
        padding: {px(6)}px; font-weight: bold; }}
    QFileDialog QWidget {{ font-size: {text(14)}px; }}
    QFileDialog QLineEdit, QFileDialog QComboBox {{ padding: {px(3)}px; border-radius: 0; }}
    QMenu {{ background: {c.surface}; }}
    QMenu::item:selected {{ background: {c.accent_soft}; }}
    QScrollArea, QWidget#content {{ background: transparent; border: none; }}
    QScrollBar {{ background: {c.page}; }}
    QScrollBar:vertical {{ width: {px(14)}px; }}
    QScrollBar:horizontal {{ height: {px(14)}px; }}
    QScrollBar::handle {{ background: {c.edge}; border-radius: {px(4) - 1}px; margin: {px(3)}px;
        min-height: {px(32)}px; }}
    QScrollBar::handle:horizontal {{ min-height: 0; min-width: {px(32)}px; }}
    QScrollBar::add-line, QScrollBar::sub-line {{ width: 0; height: 0; }}
    QScrollBar::add-page, QScrollBar::sub-page {{ background: none; }}
    """
