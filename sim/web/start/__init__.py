"""The first page: the folder's scenarios, and ways to begin a new one."""
