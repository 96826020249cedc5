"""The contents common to all installers: a relocatable Python, wheels, licences and the manual."""
