"""Rules projects: finding one, and starting one."""
