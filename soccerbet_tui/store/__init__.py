"""All SQL, migrations and the settings file."""
