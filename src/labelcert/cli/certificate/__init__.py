"""The certificate as text, JSON, a methods paragraph and a page."""
