"""QR codes for pages."""

import segno


def qr_image(text: str) -> str:
    """An image's address. The mask is fixed: choosing one takes most of the time of 300 slips."""
    return segno.make_qr(text, error="m", mask=2).svg_data_uri(
        omitsize=True, border=2, light="#fff"
    )
