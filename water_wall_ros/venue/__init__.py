"""What staff, shoppers and other equipment talk to: the console, phones and show control."""
