from tests.web.chromium import page

__all__ = ["page"]
