"""What fills a seat: a chat model, or the script that stands in for one."""
