"""What a book that stands alone adds to the Furo theme: its own search, and the theme's words in its language.

None of this reaches a project that uses the extension, whose theme and search are its own business.
"""
