"""`sim serve`: a web app on this machine, over a folder of the user's files. It needs the extra `web`."""
