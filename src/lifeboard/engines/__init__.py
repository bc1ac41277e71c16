"""The steppers. They see arrays and integers only, and do no input or output."""
