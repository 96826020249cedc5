<?xml version="1.0" encoding="utf-8"?>
<!DOCTYPE TS>
<TS version="2.1" language="en" sourcelanguage="en">
<context>
    <name>AssignmentCard</name>
    <message numerus="yes">
        <source>{passed} of %n lesson(s) passed</source>
        <translation>
            <numerusform>{passed} of %n lesson passed</numerusform>
            <numerusform>{passed} of %n lessons passed</numerusform>
        </translation>
    </message>
    <message numerus="yes">
        <source>%n passed in writing. Take again with sound.</source>
        <translation>
            <numerusform>%n passed in writing. Take it again with sound.</numerusform>
            <numerusform>%n passed in writing. Take them again with sound.</numerusform>
        </translation>
    </message>
</context>
<context>
    <name>AssignmentsPage</name>
    <message numerus="yes">
        <source>%n lesson(s)</source>
        <translation>
            <numerusform>%n lesson</numerusform>
            <numerusform>%n lessons</numerusform>
        </translation>
    </message>
</context>
<context>
    <name>ClassroomLabels</name>
    <message numerus="yes">
        <source>{passed} of %n student(s) passed</source>
        <translation>
            <numerusform>{passed} of %n student passed</numerusform>
            <numerusform>{passed} of %n students passed</numerusform>
        </translation>
    </message>
    <message numerus="yes">
        <source>%n need(s) help</source>
        <translation>
            <numerusform>%n needs help</numerusform>
            <numerusform>%n need help</numerusform>
        </translation>
    </message>
</context>
<context>
    <name>CoursePage</name>
    <message numerus="yes">
        <source>You know {known} of %n word(s)</source>
        <translation>
            <numerusform>You know {known} of %n word</numerusform>
            <numerusform>You know {known} of %n words</numerusform>
        </translation>
    </message>
    <message numerus="yes">
        <source>Review %n word(s)</source>
        <translation>
            <numerusform>Review %n word</numerusform>
            <numerusform>Review %n words</numerusform>
        </translation>
    </message>
    <message numerus="yes">
        <source>%n word(s)</source>
        <translation>
            <numerusform>%n word</numerusform>
            <numerusform>%n words</numerusform>
        </translation>
    </message>
</context>
<context>
    <name>EnrolmentPage</name>
    <message numerus="yes">
        <source>Left out: %n</source>
        <translation>
            <numerusform>Left out: %n</numerusform>
            <numerusform>Left out: %n</numerusform>
        </translation>
    </message>
    <message numerus="yes">
        <source>New: %n</source>
        <translation>
            <numerusform>New: %n</numerusform>
            <numerusform>New: %n</numerusform>
        </translation>
    </message>
    <message numerus="yes">
        <source>With a new name or class: %n</source>
        <translation>
            <numerusform>With a new name or class: %n</numerusform>
            <numerusform>With a new name or class: %n</numerusform>
        </translation>
    </message>
    <message numerus="yes">
        <source>Already here: %n</source>
        <translation>
            <numerusform>Already here: %n</numerusform>
            <numerusform>Already here: %n</numerusform>
        </translation>
    </message>
    <message numerus="yes">
        <source>Same id, another name: %n</source>
        <translation>
            <numerusform>Same id, another name: %n</numerusform>
            <numerusform>Same id, another name: %n</numerusform>
        </translation>
    </message>
</context>
<context>
    <name>HomePage</name>
    <message numerus="yes">
        <source>%n word(s) will be back on {day}.</source>
        <translation>
            <numerusform>%n word will be back on {day}.</numerusform>
            <numerusform>%n words will be back on {day}.</numerusform>
        </translation>
    </message>
    <message numerus="yes">
        <source>%n word(s) to review</source>
        <translation>
            <numerusform>%n word to review</numerusform>
            <numerusform>%n words to review</numerusform>
        </translation>
    </message>
    <message numerus="yes">
        <source>%n word(s)</source>
        <translation>
            <numerusform>%n word</numerusform>
            <numerusform>%n words</numerusform>
        </translation>
    </message>
    <message numerus="yes">
        <source>{known} of %n word(s)</source>
        <translation>
            <numerusform>{known} of %n word</numerusform>
            <numerusform>{known} of %n words</numerusform>
        </translation>
    </message>
</context>
<context>
    <name>MergeResultPage</name>
    <message numerus="yes">
        <source>%n learner(s) not added, since they were erased.</source>
        <translation>
            <numerusform>%n learner not added, since they were erased.</numerusform>
            <numerusform>%n learners not added, since they were erased.</numerusform>
        </translation>
    </message>
    <message numerus="yes">
        <source>Camera readings of %n sitting(s) not added, since they were erased.</source>
        <translation>
            <numerusform>Camera readings of %n sitting not added, since they were erased.</numerusform>
            <numerusform>Camera readings of %n sittings not added, since they were erased.</numerusform>
        </translation>
    </message>
</context>
<context>
    <name>PreviewPage</name>
    <message numerus="yes">
        <source>%n word(s)</source>
        <translation>
            <numerusform>%n word</numerusform>
            <numerusform>%n words</numerusform>
        </translation>
    </message>
    <message numerus="yes">
        <source>%n left out</source>
        <translation>
            <numerusform>%n left out</numerusform>
            <numerusform>%n left out</numerusform>
        </translation>
    </message>
    <message numerus="yes">
        <source>%n picture(s) matched only the meaning. Tick any that fit.</source>
        <translation>
            <numerusform>%n picture matched only the meaning. Tick it if it fits.</numerusform>
            <numerusform>%n pictures matched only the meaning. Tick any that fit.</numerusform>
        </translation>
    </message>
    <message numerus="yes">
        <source>%n lesson(s)</source>
        <translation>
            <numerusform>%n lesson</numerusform>
            <numerusform>%n lessons</numerusform>
        </translation>
    </message>
    <message numerus="yes">
        <source>Add pictures to %n word(s)</source>
        <translation>
            <numerusform>Add pictures to %n word</numerusform>
            <numerusform>Add pictures to %n words</numerusform>
        </translation>
    </message>
</context>
<context>
    <name>ProfilesPage</name>
    <message numerus="yes">
        <source>Show %n more</source>
        <translation>
            <numerusform>Show %n more</numerusform>
            <numerusform>Show %n more</numerusform>
        </translation>
    </message>
</context>
<context>
    <name>ProgressPage</name>
    <message numerus="yes">
        <source>{known} of %n word(s)</source>
        <translation>
            <numerusform>{known} of %n word</numerusform>
            <numerusform>{known} of %n words</numerusform>
        </translation>
    </message>
    <message numerus="yes">
        <source>You know %n of these only in writing so far.</source>
        <translation>
            <numerusform>You know %n of these only in writing so far.</numerusform>
            <numerusform>You know %n of these only in writing so far.</numerusform>
        </translation>
    </message>
</context>
<context>
    <name>ResultView</name>
    <message numerus="yes">
        <source>%n more word(s) to review today.</source>
        <translation>
            <numerusform>%n more word to review today.</numerusform>
            <numerusform>%n more words to review today.</numerusform>
        </translation>
    </message>
    <message numerus="yes">
        <source>%n question(s) had no sound, so this doesn&apos;t count as listening.</source>
        <translation>
            <numerusform>%n question had no sound, so this doesn&apos;t count as listening.</numerusform>
            <numerusform>%n questions had no sound, so this doesn&apos;t count as listening.</numerusform>
        </translation>
    </message>
</context>
<context>
    <name>RosterPage</name>
    <message numerus="yes">
        <source>%n student(s)</source>
        <translation>
            <numerusform>%n student</numerusform>
            <numerusform>%n students</numerusform>
        </translation>
    </message>
    <message numerus="yes">
        <source>And %n more: search to find them.</source>
        <translation>
            <numerusform>And %n more: search to find them.</numerusform>
            <numerusform>And %n more: search to find them.</numerusform>
        </translation>
    </message>
</context>
<context>
    <name>StatisticsRow</name>
    <message numerus="yes">
        <source>word(s) known</source>
        <translation>
            <numerusform>word known</numerusform>
            <numerusform>words known</numerusform>
        </translation>
    </message>
    <message numerus="yes">
        <source>minute(s) of learning</source>
        <translation>
            <numerusform>minute of learning</numerusform>
            <numerusform>minutes of learning</numerusform>
        </translation>
    </message>
    <message numerus="yes">
        <source>day(s) in your streak</source>
        <translation>
            <numerusform>day in your streak</numerusform>
            <numerusform>days in your streak</numerusform>
        </translation>
    </message>
</context>
<context>
    <name>TestStartView</name>
    <message numerus="yes">
        <source>The test has %n question(s).</source>
        <translation>
            <numerusform>The test has %n question.</numerusform>
            <numerusform>The test has %n questions.</numerusform>
        </translation>
    </message>
</context>
<context>
    <name>WordsModel</name>
    <message numerus="yes">
        <source>%n picture(s)</source>
        <translation>
            <numerusform>%n picture</numerusform>
            <numerusform>%n pictures</numerusform>
        </translation>
    </message>
</context>
</TS>
