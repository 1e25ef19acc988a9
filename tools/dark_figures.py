"""Shrink the site's vector figures, and recolour them for dark mode."""

import colorsys
import re
from pathlib import Path

from tools import read_text, write_if_changed

# $body-bg and $body-color in assets/dark.scss.
BACKGROUND, FOREGROUND = bytes.fromhex("15191e"), bytes.fromhex("dfe3e8")
COLOUR_PROPERTY = re.compile(r"(?<=fill: )#[0-9a-f]{6}|(?<=stroke: )#[0-9a-f]{6}")
# Matplotlib writes six decimals of a point, where two can be told apart.
PATH_VERTEX = re.compile(r"^(L \d+\.\d\d)\d*( \d+\.\d\d)\d* $", re.MULTILINE)


def write_dark_figures(site_directory: Path) -> None:
    """Write NAME-dark.svg, which cells.lua links to, beside each figure NAME.svg.

    Quarto replaces a page's whole directory of figures, so a twin is never stale.
    """
    for path in site_directory.rglob("figure-html/*.svg"):
        dark_path = path.with_stem(f"{path.stem}-dark")
        if not path.stem.endswith("-dark") and not dark_path.exists():
            svg = PATH_VERTEX.sub(r"\1\2", read_text(path))
            write_if_changed(path, svg)
            write_if_changed(dark_path, recolour_svg(svg))


def recolour_svg(svg: str) -> str:
    svg = COLOUR_PROPERTY.sub(lambda match: convert_to_dark_mode(match[0]), svg)
    # Matplotlib gives black text no colour, so it inherits this one.
    return svg.replace("<svg ", f'<svg fill="#{FOREGROUND.hex()}" ', 1)


def convert_to_dark_mode(colour: str) -> str:
    """Greys and pale tints are inverted. Other colours are lightened, in order."""
    channels = [byte / 255 for byte in bytes.fromhex(colour[1:])]
    hue, lightness, saturation = colorsys.rgb_to_hls(*channels)
    if max(channels) - min(channels) < 0.05:
        pairs = zip(FOREGROUND, BACKGROUND, strict=True)
        converted = [light + (dark - light) * lightness for light, dark in pairs]
    else:
        # A dark shade (lightness below 0.3) is desaturated more and lightened less,
        # so that it stays distinct from its base colour.
        saturation *= min(0.85, 2.75 * lightness)
        lightened = min(0.42 + 0.48 * lightness, 0.3 + 0.87 * lightness)
        # Keeping the order keeps true whatever the text says of dark and light lines.
        lightness = 1.1 - lightness if lightness > 0.85 else lightened
        rgb = colorsys.hls_to_rgb(hue, lightness, saturation)
        converted = [255 * channel for channel in rgb]
    return "#" + bytes(round(channel) for channel in converted).hex()
