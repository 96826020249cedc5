"""Actions, lessons and the student model: the lowest layer of `teacher`."""
