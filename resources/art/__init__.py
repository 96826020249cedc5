"""SVG pictures: two emoji sets, built-in drawings and figures, and scenes composed of them."""

from resources.art.scene import render_picture
from resources.art.sources import Credit, get_credits

__all__ = ["Credit", "get_credits", "render_picture"]
