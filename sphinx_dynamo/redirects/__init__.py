"""Old URLs: following redirects, judging them, and finding the missing ones."""
