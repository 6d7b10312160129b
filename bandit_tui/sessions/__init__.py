"""Games on disk: the session format, the folder, scenarios and exports."""
