"""Selects the frames to process, and converts each one into a sample."""

import math

from perception.arrays import Image
from perception.attention.classifier import AttentionClassifier
from perception.attention.model import EngagementModel
from perception.readings import Sample, State, Status
from perception.vision.faces import FaceFinder
from perception.vision.orientation import OrientationTracker
from perception.vision.quality import FreezeDetector, Thumbnail
from perception.vision.tracker import FaceTracker

# A frame is processed every 0.26 seconds to save CPU time, or every 0.06 seconds while a state
# change is being confirmed. Each interval is slightly shorter than a whole number of frame periods,
# so that timing jitter does not skip a frame.
STEADY_INTERVAL_SECONDS, CONFIRMATION_INTERVAL_SECONDS = 0.26, 0.06
MIN_ABSENCE_SECONDS = 0.12


class FrameProcessor:
    """Tracks one learner in one stream of BGR frames."""

    def __init__(self, finder: FaceFinder, model: EngagementModel) -> None:
        self._finder = finder
        self._orientation = OrientationTracker(finder)
        self._tracker = FaceTracker(finder)
        self._classifier = AttentionClassifier(model)
        self._freeze_detector = FreezeDetector()
        self._last_frame_time = -math.inf
        self._face_lost_time: float | None = None

    def is_due(self, time: float) -> bool:
        """Return whether the frame at `time`, in seconds, should be processed."""
        is_recently_lost = (
            self._face_lost_time is not None
            and self._last_frame_time - self._face_lost_time < MIN_ABSENCE_SECONDS
        )
        interval = (
            CONFIRMATION_INTERVAL_SECONDS
            if self._classifier.needs_confirmation or is_recently_lost
            else STEADY_INTERVAL_SECONDS
        )
        return time - self._last_frame_time >= interval

    def note_input(self, time: float, typing: bool) -> None:
        """Record a click or, if `typing`, a key press at `time`.

        Input while the face is lost shows that the learner is present, so it disables absence
        detection until the face is tracked again.
        """
        self._classifier.note_input(time, typing)
        if self._face_lost_time is not None:
            self._tracker.invalidate_track()

    def process_frame(self, time: float, frame: Image) -> Sample:
        """Check the quality of `frame`, track the face, and return the sample for `time`."""
        self._last_frame_time = time
        frame = self._orientation.correct_frame(frame)
        thumbnail = Thumbnail(frame)
        is_frozen = self._freeze_detector.is_frozen(thumbnail)
        if defect := thumbnail.detect_defect() or (Status.FROZEN if is_frozen else None):
            self._classifier.reset_state()
            self._face_lost_time = None
            return Sample(time, defect)
        face = self._tracker.find_face(
            time, frame, thumbnail, bypass_cache=self._classifier.needs_confirmation
        )
        if not self._orientation.verify_upright(time, frame, thumbnail, face):
            self._tracker, self._face_lost_time = FaceTracker(self._finder), None
            self._classifier.reset_state()
            return Sample(time, Status.NO_FACE)
        if face:
            self._face_lost_time = None
            return self._classifier.classify_pose(time, face.pose, face.eyes_visible)
        self._classifier.reset_state()
        if self._face_lost_time is None:
            self._face_lost_time = time
        if lighting_status := thumbnail.detect_poor_light():
            return Sample(time, lighting_status)
        if self._tracker.is_frame_corrupted(thumbnail):
            return Sample(time, Status.UNAVAILABLE)
        if not self._tracker.has_left(frame, thumbnail):
            return Sample(time, Status.NO_FACE)
        if time - self._face_lost_time < MIN_ABSENCE_SECONDS or self._classifier.is_typing(time):
            return Sample(time, Status.FINE)
        return Sample(time, Status.FINE, State.ABSENT, engagement=0.0, confidence=1.0)
