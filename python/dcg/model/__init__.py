"""Types that several layers share. Nothing here reads a file or decides anything."""
