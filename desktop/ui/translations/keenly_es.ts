<?xml version="1.0" encoding="utf-8"?>
<!DOCTYPE TS>
<TS version="2.1" language="es" sourcelanguage="en">
<context>
    <name>AssignmentCard</name>
    <message numerus="yes">
        <source>{passed} of %n lesson(s) passed</source>
        <translation>
            <numerusform>{passed} de %n lección aprobada</numerusform>
            <numerusform>{passed} de %n lecciones aprobadas</numerusform>
        </translation>
    </message>
    <message>
        <source>From your teacher: {title}</source>
        <translation>De tu docente: {title}</translation>
    </message>
    <message numerus="yes">
        <source>%n passed in writing. Take again with sound.</source>
        <translation>
            <numerusform>%n aprobada por escrito. Repítela con sonido.</numerusform>
            <numerusform>%n aprobadas por escrito. Repítelas con sonido.</numerusform>
        </translation>
    </message>
    <message>
        <source>Do the next lesson</source>
        <translation>Hacer la siguiente lección</translation>
    </message>
</context>
<context>
    <name>AssignmentForm</name>
    <message>
        <source>Edit the assignment</source>
        <translation>Editar la tarea</translation>
    </message>
    <message>
        <source>New assignment</source>
        <translation>Nueva tarea</translation>
    </message>
    <message>
        <source>Assign</source>
        <translation>Asignar</translation>
    </message>
    <message>
        <source>Title</source>
        <translation>Título</translation>
    </message>
    <message>
        <source>Week 1</source>
        <translation>Semana 1</translation>
    </message>
    <message>
        <source>Everyone</source>
        <translation>Todos</translation>
    </message>
    <message>
        <source>For</source>
        <translation>Para</translation>
    </message>
    <message>
        <source>Usual</source>
        <translation>Habitual</translation>
    </message>
    <message>
        <source>Goal</source>
        <translation>Objetivo</translation>
    </message>
    <message>
        <source>Pass mark</source>
        <translation>Nota para aprobar</translation>
    </message>
    <message>
        <source>Optional. Students&apos; answers are copied there, so that you can follow them.</source>
        <translation>Opcional. Las respuestas se copian allí para que puedas seguirlas.</translation>
    </message>
    <message>
        <source>Choose…</source>
        <translation>Elegir…</translation>
    </message>
    <message>
        <source>Use no shared folder</source>
        <translation>No usar carpeta compartida</translation>
    </message>
    <message>
        <source>Shared folder for results</source>
        <translation>Carpeta compartida de resultados</translation>
    </message>
    <message>
        <source>Course</source>
        <translation>Curso</translation>
    </message>
    <message>
        <source>Lessons: pick one or more</source>
        <translation>Lecciones: elige una o más</translation>
    </message>
    <message>
        <source>Pick at least one lesson.</source>
        <translation>Elige al menos una lección.</translation>
    </message>
    <message>
        <source>Saving…</source>
        <translation>Guardando…</translation>
    </message>
    <message>
        <source>Assigned here. For other computers or accounts, save the file.</source>
        <translation>Asignada aquí. Para otros ordenadores o cuentas, guarda el archivo.</translation>
    </message>
</context>
<context>
    <name>AssignmentsPage</name>
    <message>
        <source>Assignments</source>
        <translation>Tareas</translation>
    </message>
    <message>
        <source>An assignment is one file. Make it here, and open it on each computer.</source>
        <translation>Una tarea es un archivo. Créala aquí y ábrela en cada equipo.</translation>
    </message>
    <message>
        <source>Nothing is assigned yet</source>
        <translation>Aún no hay tareas</translation>
    </message>
    <message>
        <source>New assignment</source>
        <translation>Nueva tarea</translation>
    </message>
    <message>
        <source>Open a file…</source>
        <translation>Abrir un archivo…</translation>
    </message>
    <message>
        <source>Everyone</source>
        <translation>Todos</translation>
    </message>
    <message numerus="yes">
        <source>%n lesson(s)</source>
        <translation>
            <numerusform>%n lección</numerusform>
            <numerusform>%n lecciones</numerusform>
        </translation>
    </message>
    <message>
        <source>Results go to {folder}</source>
        <translation>Los resultados van a {folder}</translation>
    </message>
    <message>
        <source>Save the file…</source>
        <translation>Guardar el archivo…</translation>
    </message>
    <message>
        <source>Edit</source>
        <translation>Editar</translation>
    </message>
    <message>
        <source>Students will find it on their home screen.</source>
        <translation>Los estudiantes la verán en su pantalla de inicio.</translation>
    </message>
    <message>
        <source>Reading the assignment…</source>
        <translation>Leyendo la tarea…</translation>
    </message>
    <message>
        <source>Saving…</source>
        <translation>Guardando…</translation>
    </message>
    <message>
        <source>Saved. Every account in the lab now has it.</source>
        <translation>Guardada. Ya la tienen todas las cuentas del aula.</translation>
    </message>
    <message>
        <source>Saved. Drop the file on Keenly on each student&apos;s computer.</source>
        <translation>Guardado. Arrastra el archivo a Keenly en el equipo de cada estudiante.</translation>
    </message>
    <message>
        <source>Remove this assignment?</source>
        <translation>¿Quitar esta tarea?</translation>
    </message>
    <message>
        <source>Students keep all that they have learnt.</source>
        <translation>Los estudiantes conservan todo lo aprendido.</translation>
    </message>
</context>
<context>
    <name>Attempts</name>
    <message>
        <source>Too many tries. Wait half a minute, then try again.</source>
        <translation>Demasiados intentos. Espera medio minuto y vuelve a probar.</translation>
    </message>
</context>
<context>
    <name>BeliefPanel</name>
    <message>
        <source>What the tutor thinks</source>
        <translation>Lo que piensa el tutor</translation>
    </message>
    <message>
        <source>Why this step?</source>
        <translation>¿Por qué este paso?</translation>
    </message>
    <message>
        <source>How well you know each word</source>
        <translation>Cuánto sabes cada palabra</translation>
    </message>
    <message>
        <source>You have room for a new word.</source>
        <translation>Ya puedes con una palabra nueva.</translation>
    </message>
    <message>
        <source>This word needs more practice.</source>
        <translation>Esta palabra necesita más práctica.</translation>
    </message>
    <message>
        <source>This word may be mixed up with another.</source>
        <translation>Puede que confundas esta palabra con otra.</translation>
    </message>
    <message>
        <source>I&apos;m not sure yet whether you know this word.</source>
        <translation>Aún no sé si conoces esta palabra.</translation>
    </message>
    <message>
        <source>You haven&apos;t seen this word for a while.</source>
        <translation>Hace un rato que no ves esta palabra.</translation>
    </message>
    <message>
        <source>I think you&apos;re ready for the test.</source>
        <translation>Creo que ya puedes hacer la prueba.</translation>
    </message>
    <message>
        <source>A little change may help you focus.</source>
        <translation>Un pequeño cambio puede ayudarte a concentrarte.</translation>
    </message>
    <message>
        <source>This lesson follows a set plan.</source>
        <translation>Esta lección sigue un plan fijo.</translation>
    </message>
    <message>
        <source>Attention</source>
        <translation>Atención</translation>
    </message>
    <message>
        <source>Chance to pass</source>
        <translation>Aprobarías</translation>
    </message>
    <message>
        <source>A chime seems to help you focus{when}.</source>
        <translation>Una campanita parece ayudarte a concentrarte{when}.</translation>
    </message>
    <message>
        <source>A cheer seems to help you focus{when}.</source>
        <translation>Unas palabras de ánimo parecen ayudarte a concentrarte{when}.</translation>
    </message>
    <message>
        <source>A short break seems to help you focus{when}.</source>
        <translation>Un pequeño descanso parece ayudarte a concentrarte{when}.</translation>
    </message>
    <message>
        <source>when your eyes are closed</source>
        <translation>cuando cierras los ojos</translation>
    </message>
    <message>
        <source>when you look away</source>
        <translation>cuando miras a otro lado</translation>
    </message>
    <message>
        <source>after some mistakes</source>
        <translation>después de varios errores</translation>
    </message>
    <message>
        <source>late in a lesson</source>
        <translation>hacia el final de una lección</translation>
    </message>
    <message>
        <source>, but not {when}</source>
        <translation>, pero no {when}</translation>
    </message>
</context>
<context>
    <name>BundleTransfer</name>
    <message>
        <source>Choose the USB stick</source>
        <translation>Elige la memoria USB</translation>
    </message>
    <message>
        <source>This computer&apos;s records are in {name}, and you can take the stick out. The file holds names and answers, so keep it safe.</source>
        <translation>Los registros de este equipo están en {name} y ya puedes retirar la memoria. El archivo contiene nombres y respuestas: guárdalo bien.</translation>
    </message>
    <message>
        <source>Saving the records…</source>
        <translation>Guardando los registros…</translation>
    </message>
    <message>
        <source>Saved</source>
        <translation>Guardado</translation>
    </message>
    <message>
        <source>Choose the folder that holds the saved files</source>
        <translation>Elige la carpeta con los archivos guardados</translation>
    </message>
    <message>
        <source>Reading the files…</source>
        <translation>Leyendo los archivos…</translation>
    </message>
    <message>
        <source>Combining the records…</source>
        <translation>Combinando los registros…</translation>
    </message>
    <message>
        <source>On each computer, choose “Save to USB stick”. Then choose the stick here.</source>
        <translation>En cada equipo, elige «Guardar en memoria USB». Después elige aquí la memoria.</translation>
    </message>
    <message>
        <source>This folder has no records</source>
        <translation>Esta carpeta no tiene registros</translation>
    </message>
</context>
<context>
    <name>CameraControl</name>
    <message>
        <source>Your computer is asking whether Keenly may use the camera.</source>
        <translation>Tu equipo pregunta si Keenly puede usar la cámara.</translation>
    </message>
    <message>
        <source>It&apos;s a bit dark for the camera. Is there a light nearby?</source>
        <translation>Hay poca luz para la cámara. ¿Puedes encender una?</translation>
    </message>
    <message>
        <source>The light is behind you. Try turning towards it.</source>
        <translation>Tienes la luz detrás. Prueba a ponerte de cara a ella.</translation>
    </message>
    <message>
        <source>The camera&apos;s picture is stuck. You can learn without it.</source>
        <translation>La imagen se ha congelado. Puedes seguir sin cámara.</translation>
    </message>
    <message>
        <source>The camera can&apos;t find you. You can learn without it.</source>
        <translation>La cámara no te encuentra. Puedes seguir sin ella.</translation>
    </message>
    <message>
        <source>Camera unavailable. You can learn without it.</source>
        <translation>Cámara no disponible. Puedes seguir sin ella.</translation>
    </message>
    <message>
        <source>The attention model won&apos;t load. You can learn without it.</source>
        <translation>El modelo de atención no carga. Puedes seguir sin él.</translation>
    </message>
</context>
<context>
    <name>CameraDropdown</name>
    <message>
        <source>Camera</source>
        <translation>Cámara</translation>
    </message>
</context>
<context>
    <name>CameraIndicator</name>
    <message>
        <source>Camera on · Turn off</source>
        <translation>Cámara encendida · Apagar</translation>
    </message>
</context>
<context>
    <name>CameraPage</name>
    <message>
        <source>May Keenly use the camera?</source>
        <translation>¿Puede Keenly usar la cámara?</translation>
    </message>
    <message>
        <source>What it measures</source>
        <translation>Qué mide</translation>
    </message>
    <message>
        <source>Whether you are looking at the screen and your eyes are open. That helps Keenly choose what to show you next.</source>
        <translation>Si miras a la pantalla y tienes los ojos abiertos. Así Keenly elige mejor qué mostrarte después.</translation>
    </message>
    <message>
        <source>Who sees it</source>
        <translation>Quién lo ve</translation>
    </message>
    <message>
        <source>No picture is saved or sent. Only numbers are kept, on this computer, where whoever looks after it can export them. They never count towards a grade.</source>
        <translation>No se guarda ni se envía ninguna imagen. Solo quedan números en este equipo, y quien lo administra puede exportarlos. Nunca cuentan para la nota.</translation>
    </message>
    <message>
        <source>You decide</source>
        <translation>Tú decides</translation>
    </message>
    <message>
        <source>Every lesson works without the camera, and one click turns it off.</source>
        <translation>Todas las lecciones funcionan sin cámara, y se apaga con un clic.</translation>
    </message>
    <message>
        <source>If you are a child, ask an adult before you say yes.</source>
        <translation>Si eres menor, pregunta a un adulto antes de decir que sí.</translation>
    </message>
    <message>
        <source>No, thanks</source>
        <translation>No, gracias</translation>
    </message>
    <message>
        <source>Yes, use the camera</source>
        <translation>Sí, usar la cámara</translation>
    </message>
    <message>
        <source>Whether you are looking at the screen and your eyes are open. That is only noted for the study. It does not change what you are shown.</source>
        <translation>Si miras la pantalla y tienes los ojos abiertos. Eso solo se anota para el estudio. No cambia lo que se te muestra.</translation>
    </message>
    <message>
        <source>No picture is saved or sent. Only numbers are kept, and the researchers collect them with your answers. They never count towards a grade.</source>
        <translation>No se guarda ni se envía ninguna imagen. Solo se guardan números, y el equipo de investigación los recoge con tus respuestas. Nunca cuentan para una nota.</translation>
    </message>
    <message>
        <source>Can you see yourself?</source>
        <translation>¿Te ves?</translation>
    </message>
    <message>
        <source>Continue</source>
        <translation>Continuar</translation>
    </message>
    <message>
        <source>That looks good.</source>
        <translation>Se ve bien.</translation>
    </message>
    <message>
        <source>The camera is starting…</source>
        <translation>La cámara se está encendiendo…</translation>
    </message>
</context>
<context>
    <name>CameraPreview</name>
    <message>
        <source>What the camera sees</source>
        <translation>Lo que ve la cámara</translation>
    </message>
</context>
<context>
    <name>CataloguePage</name>
    <message>
        <source>Pictures for “{word}”</source>
        <translation>Imágenes para «{word}»</translation>
    </message>
    <message>
        <source>What should it show?</source>
        <translation>¿Qué debe mostrar?</translation>
    </message>
    <message>
        <source>Picture {number}</source>
        <translation>Imagen {number}</translation>
    </message>
    <message>
        <source>Add them all</source>
        <translation>Añadirlas todas</translation>
    </message>
    <message>
        <source>No new picture matches. Try an everyday word, such as dog or run.</source>
        <translation>No hay imágenes nuevas. Prueba con una palabra común, como perro o correr.</translation>
    </message>
</context>
<context>
    <name>ChoiceView</name>
    <message>
        <source>Listen, then pick the meaning</source>
        <translation>Escucha y elige el significado</translation>
    </message>
    <message>
        <source>Pick the meaning of</source>
        <translation>Elige el significado de</translation>
    </message>
    <message>
        <source>Listen, then pick the picture</source>
        <translation>Escucha y elige la imagen</translation>
    </message>
    <message>
        <source>Pick the picture for</source>
        <translation>Elige la imagen de</translation>
    </message>
    <message>
        <source>Picture {number}</source>
        <translation>Imagen {number}</translation>
    </message>
</context>
<context>
    <name>ClassroomLabels</name>
    <message>
        <source>Goal: {goal}</source>
        <translation>Objetivo: {goal}</translation>
    </message>
    <message>
        <source>Pass mark {share:.0%}</source>
        <translation>Se aprueba con {share:.0%}</translation>
    </message>
    <message>
        <source>Knows it</source>
        <translation>La sabe</translation>
    </message>
    <message>
        <source>Learning</source>
        <translation>Aprendiendo</translation>
    </message>
    <message>
        <source>Gets it wrong</source>
        <translation>La falla</translation>
    </message>
    <message>
        <source>Not met yet</source>
        <translation>Aún no la vio</translation>
    </message>
    <message>
        <source>Seems to be guessing</source>
        <translation>Parece responder al azar</translation>
    </message>
    <message>
        <source>Keeps pressing one key</source>
        <translation>Pulsa siempre la misma tecla</translation>
    </message>
    <message>
        <source>Not on course to pass</source>
        <translation>No va camino de aprobar</translation>
    </message>
    <message>
        <source>Ran out of time</source>
        <translation>Se le acabó el tiempo</translation>
    </message>
    <message>
        <source>Keeps missing the pass mark</source>
        <translation>Sigue sin alcanzar la nota</translation>
    </message>
    <message>
        <source>Passed, but is forgetting</source>
        <translation>Aprobó, pero está olvidando</translation>
    </message>
    <message>
        <source>Passed · {minutes} min</source>
        <translation>Aprobó · {minutes} min</translation>
    </message>
    <message>
        <source>Passed in writing, not by ear</source>
        <translation>Aprobada por escrito, no de oído</translation>
    </message>
    <message>
        <source>Working · {minutes} min</source>
        <translation>En curso · {minutes} min</translation>
    </message>
    <message>
        <source>Not started</source>
        <translation>Sin empezar</translation>
    </message>
    <message numerus="yes">
        <source>{passed} of %n student(s) passed</source>
        <translation>
            <numerusform>Aprobados: {passed} de %n estudiante</numerusform>
            <numerusform>Aprobados: {passed} de %n estudiantes</numerusform>
        </translation>
    </message>
    <message numerus="yes">
        <source>%n need(s) help</source>
        <translation>
            <numerusform>%n necesita ayuda</numerusform>
            <numerusform>%n necesitan ayuda</numerusform>
        </translation>
    </message>
    <message>
        <source>Student</source>
        <translation>Estudiante</translation>
    </message>
    <message>
        <source>How it is going</source>
        <translation>Cómo le va</translation>
    </message>
    <message>
        <source>Whole class</source>
        <translation>Toda la clase</translation>
    </message>
    <message>
        <source>How many know each word</source>
        <translation>Cuántos saben cada palabra</translation>
    </message>
</context>
<context>
    <name>ConsentPage</name>
    <message>
        <source>Would you like to take part?</source>
        <translation>¿Quieres participar?</translation>
    </message>
    <message>
        <source>No, thanks</source>
        <translation>No, gracias</translation>
    </message>
    <message>
        <source>Yes, I agree</source>
        <translation>Sí, acepto</translation>
    </message>
</context>
<context>
    <name>Contributions</name>
    <message>
        <source>I have a USB stick</source>
        <translation>Tengo una memoria USB</translation>
    </message>
    <message>
        <source>For instructors</source>
        <translation>Para docentes</translation>
    </message>
    <message>
        <source>Your stick is kept up to date while you are here.</source>
        <translation>Tu memoria USB se mantiene al día mientras estás aquí.</translation>
    </message>
    <message>
        <source>Carry on at another computer.</source>
        <translation>Sigue en otro equipo.</translation>
    </message>
    <message>
        <source>Put my work on a USB stick</source>
        <translation>Guardar mi trabajo en un USB</translation>
    </message>
</context>
<context>
    <name>CoursePage</name>
    <message numerus="yes">
        <source>You know {known} of %n word(s)</source>
        <translation>
            <numerusform>Sabes {known} de %n palabra</numerusform>
            <numerusform>Sabes {known} de %n palabras</numerusform>
        </translation>
    </message>
    <message>
        <source>Edit</source>
        <translation>Editar</translation>
    </message>
    <message>
        <source>Lessons</source>
        <translation>Lecciones</translation>
    </message>
    <message numerus="yes">
        <source>Review %n word(s)</source>
        <translation>
            <numerusform>Repasar %n palabra</numerusform>
            <numerusform>Repasar %n palabras</numerusform>
        </translation>
    </message>
    <message>
        <source>Continue</source>
        <translation>Continuar</translation>
    </message>
    <message>
        <source>Start</source>
        <translation>Empezar</translation>
    </message>
    <message numerus="yes">
        <source>%n word(s)</source>
        <translation>
            <numerusform>%n palabra</numerusform>
            <numerusform>%n palabras</numerusform>
        </translation>
    </message>
    <message>
        <source>1. Look</source>
        <translation>1. Mira</translation>
    </message>
    <message>
        <source>See each word with pictures</source>
        <translation>Cada palabra, con imágenes</translation>
    </message>
    <message>
        <source>2. Try</source>
        <translation>2. Prueba</translation>
    </message>
    <message>
        <source>Mistakes help you learn</source>
        <translation>De los errores se aprende</translation>
    </message>
    <message>
        <source>3. Pass</source>
        <translation>3. Aprueba</translation>
    </message>
    <message>
        <source>Take a short test</source>
        <translation>Haz una prueba corta</translation>
    </message>
    <message>
        <source>Passed in writing</source>
        <translation>Aprobada por escrito</translation>
    </message>
    <message>
        <source>Passed</source>
        <translation>Aprobada</translation>
    </message>
    <message>
        <source>Started</source>
        <translation>Empezada</translation>
    </message>
    <message>
        <source>Earlier lessons</source>
        <translation>Lecciones anteriores</translation>
    </message>
    <message>
        <source>Later lessons</source>
        <translation>Lecciones siguientes</translation>
    </message>
    <message>
        <source>{first} to {last} of {total}</source>
        <translation>{first} a {last} de {total}</translation>
    </message>
</context>
<context>
    <name>CreditsPage</name>
    <message>
        <source>Keenly {version} is free software under the MIT licence.</source>
        <translation>Keenly {version} es software libre con licencia MIT.</translation>
    </message>
    <message>
        <source>Credits</source>
        <translation>Créditos</translation>
    </message>
    <message>
        <source>Type, by Milena Brandão</source>
        <translation>Tipografía, de Milena Brandão</translation>
    </message>
    <message>
        <source>Type, by Adobe</source>
        <translation>Tipografía, de Adobe</translation>
    </message>
    <message>
        <source>The window</source>
        <translation>La ventana</translation>
    </message>
    <message>
        <source>Finding a face in a picture</source>
        <translation>Encontrar una cara en una imagen</translation>
    </message>
    <message>
        <source>The days for review</source>
        <translation>Los días de repaso</translation>
    </message>
    <message>
        <source>The teaching method</source>
        <translation>El método de enseñanza</translation>
    </message>
</context>
<context>
    <name>CueView</name>
    <message>
        <source>Ding ding!</source>
        <translation>¡Tilín, tilín!</translation>
    </message>
    <message>
        <source>Here comes the next one.</source>
        <translation>Aquí viene la siguiente.</translation>
    </message>
    <message>
        <source>Keep going!</source>
        <translation>¡Sigue así!</translation>
    </message>
    <message>
        <source>Every try helps the words stick.</source>
        <translation>Cada intento te ayuda a recordar las palabras.</translation>
    </message>
    <message>
        <source>Time for a stretch</source>
        <translation>Hora de estirarse</translation>
    </message>
    <message>
        <source>Reach up high and take a deep breath.</source>
        <translation>Estírate bien y respira hondo.</translation>
    </message>
    <message>
        <source>I&apos;m ready</source>
        <translation>¡Vamos!</translation>
    </message>
</context>
<context>
    <name>DeletionPage</name>
    <message>
        <source>Delete {name}?</source>
        <translation>¿Eliminar a {name}?</translation>
    </message>
    <message>
        <source>Neither choice can be undone.</source>
        <translation>Ninguna de las dos opciones se puede deshacer.</translation>
    </message>
    <message>
        <source>The profile and its work leave this computer and its backups. Copies on other computers and USB sticks stay. Work that was saved nowhere else is lost.</source>
        <translation>El perfil y su trabajo se quitan de este equipo y de sus copias de seguridad. Las copias en otros equipos y memorias USB se conservan. El trabajo que no se haya guardado en otro sitio se pierde.</translation>
    </message>
    <message>
        <source>The profile and its work are erased here, and from the class&apos;s shared folder. Every other computer erases them too, when it combines this computer&apos;s records.</source>
        <translation>El perfil y su trabajo se borran de aquí y de la carpeta compartida de la clase. Los demás equipos también los borran al combinar los registros de este.</translation>
    </message>
    <message>
        <source>Remove from this computer</source>
        <translation>Quitar de este equipo</translation>
    </message>
    <message>
        <source>Erase everywhere</source>
        <translation>Borrar en todas partes</translation>
    </message>
    <message>
        <source>Keep the profile</source>
        <translation>Conservar el perfil</translation>
    </message>
</context>
<context>
    <name>DemoPage</name>
    <message>
        <source>Demo: a simulated student is learning</source>
        <translation>Demostración: aprende un estudiante simulado</translation>
    </message>
</context>
<context>
    <name>DetailsPage</name>
    <message>
        <source>Course</source>
        <translation>Curso</translation>
    </message>
    <message>
        <source>Title</source>
        <translation>Título</translation>
    </message>
    <message>
        <source>Accents and vowel marks are optional</source>
        <translation>Las tildes y los signos vocálicos son opcionales</translation>
    </message>
    <message>
        <source>The language picks the voice that says the words.</source>
        <translation>El idioma decide qué voz dice las palabras.</translation>
    </message>
    <message>
        <source>Delete this course</source>
        <translation>Borrar este curso</translation>
    </message>
    <message>
        <source>Done</source>
        <translation>Listo</translation>
    </message>
    <message>
        <source>Delete “{title}”?</source>
        <translation>¿Borrar «{title}»?</translation>
    </message>
    <message>
        <source>It goes for everyone on this computer. The records of past sessions stay.</source>
        <translation>Desaparece para todos en este equipo. Se conservan los registros de las sesiones anteriores.</translation>
    </message>
    <message>
        <source>Delete it</source>
        <translation>Borrarlo</translation>
    </message>
    <message>
        <source>Keep it</source>
        <translation>Conservarlo</translation>
    </message>
    <message>
        <source>“{title}” is deleted.</source>
        <translation>Se ha borrado «{title}».</translation>
    </message>
    <message>
        <source>Deleting…</source>
        <translation>Borrando…</translation>
    </message>
</context>
<context>
    <name>DraftPage</name>
    <message>
        <source>Another language</source>
        <translation>Otro idioma</translation>
    </message>
    <message>
        <source>Language of the words</source>
        <translation>Idioma de las palabras</translation>
    </message>
</context>
<context>
    <name>EditorPage</name>
    <message>
        <source>Opening…</source>
        <translation>Abriendo…</translation>
    </message>
    <message>
        <source>Search</source>
        <translation>Buscar</translation>
    </message>
    <message>
        <source>Course</source>
        <translation>Curso</translation>
    </message>
    <message>
        <source>Words</source>
        <translation>Palabras</translation>
    </message>
    <message>
        <source>Add a word</source>
        <translation>Añadir palabra</translation>
    </message>
    <message>
        <source>Save as CSV</source>
        <translation>Guardar CSV</translation>
    </message>
    <message>
        <source>Save to hand out</source>
        <translation>Guardar para repartir</translation>
    </message>
    <message>
        <source>Save</source>
        <translation>Guardar</translation>
    </message>
    <message>
        <source>Saving…</source>
        <translation>Guardando…</translation>
    </message>
    <message>
        <source>“{title}” is saved.</source>
        <translation>Se ha guardado «{title}».</translation>
    </message>
    <message>
        <source>Save your changes?</source>
        <translation>¿Guardar los cambios?</translation>
    </message>
    <message>
        <source>Past sessions stay as they were, and so does everyone&apos;s progress.</source>
        <translation>Las sesiones anteriores y el progreso de todos quedan como estaban.</translation>
    </message>
    <message>
        <source>Don&apos;t save</source>
        <translation>No guardar</translation>
    </message>
    <message>
        <source>Keep editing</source>
        <translation>Seguir editando</translation>
    </message>
</context>
<context>
    <name>EnrolmentPage</name>
    <message>
        <source>Reading the list…</source>
        <translation>Leyendo la lista…</translation>
    </message>
    <message>
        <source>Check the list</source>
        <translation>Revisa la lista</translation>
    </message>
    <message>
        <source>Head it &quot;Name&quot;, or use &quot;First name&quot; and &quot;Last name&quot;.</source>
        <translation>Titúlala «Nombre», o usa «Nombre» y «Apellidos».</translation>
    </message>
    <message>
        <source>No column of names was found</source>
        <translation>No hay ninguna columna de nombres</translation>
    </message>
    <message numerus="yes">
        <source>Left out: %n</source>
        <translation>
            <numerusform>Se omite: %n</numerusform>
            <numerusform>Se omiten: %n</numerusform>
        </translation>
    </message>
    <message numerus="yes">
        <source>New: %n</source>
        <translation>
            <numerusform>Nuevo: %n</numerusform>
            <numerusform>Nuevos: %n</numerusform>
        </translation>
    </message>
    <message numerus="yes">
        <source>With a new name or class: %n</source>
        <translation>
            <numerusform>Con otro nombre u otra clase: %n</numerusform>
            <numerusform>Con otro nombre u otra clase: %n</numerusform>
        </translation>
    </message>
    <message numerus="yes">
        <source>Already here: %n</source>
        <translation>
            <numerusform>Ya estaba: %n</numerusform>
            <numerusform>Ya estaban: %n</numerusform>
        </translation>
    </message>
    <message>
        <source>Use this list</source>
        <translation>Usar esta lista</translation>
    </message>
    <message>
        <source>Nothing to add</source>
        <translation>Nada que añadir</translation>
    </message>
    <message numerus="yes">
        <source>Same id, another name: %n</source>
        <translation>
            <numerusform>Mismo identificador, otro nombre: %n</numerusform>
            <numerusform>Mismo identificador, otro nombre: %n</numerusform>
        </translation>
    </message>
    <message>
        <source>Choose Same student only if the work done so far is theirs.</source>
        <translation>Elige «Misma persona» solo si el trabajo hecho hasta ahora es suyo.</translation>
    </message>
    <message>
        <source>{listed} has the id of {known}</source>
        <translation>{listed} tiene el identificador de {known}</translation>
    </message>
    <message>
        <source>New student</source>
        <translation>Otra persona</translation>
    </message>
    <message>
        <source>Leave as it is</source>
        <translation>Dejar como está</translation>
    </message>
    <message>
        <source>Same student</source>
        <translation>Misma persona</translation>
    </message>
    <message>
        <source>The class list is up to date.</source>
        <translation>La lista de clase está al día.</translation>
    </message>
    <message>
        <source>it has no name</source>
        <translation>no tiene nombre</translation>
    </message>
    <message>
        <source>it has a name, but neither a class nor an id as the others do</source>
        <translation>tiene nombre, pero no clase ni matrícula como las demás</translation>
    </message>
    <message>
        <source>a name or class is over 60 characters, or is not text</source>
        <translation>el nombre o la clase pasa de 60 caracteres, o no es texto</translation>
    </message>
    <message>
        <source>it has more cells than the header: put a name with a comma in quotes</source>
        <translation>tiene más celdas que el encabezado: pon entre comillas los nombres con coma</translation>
    </message>
    <message>
        <source>the spreadsheet has rounded its id: format that column as text</source>
        <translation>la hoja de cálculo ha redondeado su matrícula: da formato de texto a esa columna</translation>
    </message>
    <message>
        <source>its Keenly id has been changed: empty that cell for a new student</source>
        <translation>su «Keenly id» se ha modificado: vacía esa celda si es un estudiante nuevo</translation>
    </message>
    <message>
        <source>an earlier row is the same: if they are two students, give each an id</source>
        <translation>hay una fila anterior igual: si son dos estudiantes, da una matrícula a cada uno</translation>
    </message>
    <message>
        <source>an earlier row has the same id</source>
        <translation>una fila anterior tiene la misma matrícula</translation>
    </message>
    <message>
        <source>this sheet has no column of names</source>
        <translation>esta hoja no tiene columna de nombres</translation>
    </message>
    <message>
        <source>this student was deleted here: to start afresh, give them another id</source>
        <translation>este estudiante se eliminó aquí: para empezar de cero, dale otra matrícula</translation>
    </message>
    <message>
        <source>Line {line}</source>
        <translation>Línea {line}</translation>
    </message>
</context>
<context>
    <name>Erasing</name>
    <message>
        <source>Erased. The backups will be cleared when Keenly closes.</source>
        <translation>Borrado. Las copias de seguridad se limpiarán al cerrar Keenly.</translation>
    </message>
    <message>
        <source>Erasing, from the backups too…</source>
        <translation>Borrando, también de las copias…</translation>
    </message>
</context>
<context>
    <name>ErasurePanel</name>
    <message>
        <source>Learners: {learners}. Their sittings: {sittings}.</source>
        <translation>Estudiantes: {learners}. Sus sesiones: {sittings}.</translation>
    </message>
    <message>
        <source>Camera readings: {count}. These learners&apos; answers stay.</source>
        <translation>Lecturas de cámara: {count}. Las respuestas de estos estudiantes se conservan.</translation>
    </message>
</context>
<context>
    <name>ErasurePreviewPage</name>
    <message>
        <source>These files will erase records</source>
        <translation>Estos archivos borrarán registros</translation>
    </message>
    <message>
        <source>They were erased on another computer. Combining erases them here too, from the backups as well. This can&apos;t be undone.</source>
        <translation>Se borraron en otro equipo. Al combinar, también se borran aquí y en las copias de seguridad. No se puede deshacer.</translation>
    </message>
    <message>
        <source>To be erased</source>
        <translation>Se borrará</translation>
    </message>
    <message>
        <source>Cancel</source>
        <translation>Cancelar</translation>
    </message>
    <message>
        <source>Combine and erase</source>
        <translation>Combinar y borrar</translation>
    </message>
</context>
<context>
    <name>ErrorPage</name>
    <message>
        <source>That didn&apos;t work</source>
        <translation>No ha funcionado</translation>
    </message>
    <message>
        <source>Something went wrong</source>
        <translation>Algo ha salido mal</translation>
    </message>
    <message>
        <source>It&apos;s not your fault, and the answers that you gave are saved.</source>
        <translation>No es culpa tuya, y tus respuestas están guardadas.</translation>
    </message>
    <message>
        <source>Go back</source>
        <translation>Volver</translation>
    </message>
    <message>
        <source>Go to the first screen</source>
        <translation>Ir al inicio</translation>
    </message>
    <message>
        <source>For whoever looks after this computer: the details are in {file}.</source>
        <translation>Para quien cuida de este equipo: los detalles están en {file}.</translation>
    </message>
</context>
<context>
    <name>Errors</name>
    <message>
        <source>The records in {path} could not be saved: the disk is full.</source>
        <translation>No se pudieron guardar los registros de {path}: el disco está lleno.</translation>
    </message>
    <message>
        <source>The records in {path} could not be saved: the folder is read-only.</source>
        <translation>No se pudieron guardar los registros de {path}: la carpeta es de solo lectura.</translation>
    </message>
    <message>
        <source>The records in {path} could not be opened: the folder is missing or not allowed.</source>
        <translation>No se pudieron abrir los registros de {path}: falta la carpeta o no hay permiso.</translation>
    </message>
    <message>
        <source>The records in {path} could not be reached: check the drive.</source>
        <translation>No se pudo acceder a los registros de {path}: revisa la unidad.</translation>
    </message>
    <message>
        <source>The records in {path} are in use by another program. Try again in a moment.</source>
        <translation>Otro programa está usando los registros de {path}. Inténtalo de nuevo en un momento.</translation>
    </message>
    <message>
        <source>Keenly is already open with the records in {path}, on this computer or another.</source>
        <translation>Keenly ya está abierto con los registros de {path}, en este equipo o en otro.</translation>
    </message>
    <message>
        <source>The records in {path} are damaged. The file was left as it is.</source>
        <translation>Los registros de {path} están dañados. El archivo se ha dejado como estaba.</translation>
    </message>
    <message>
        <source>{path} was written by a newer Keenly, and was left as it is. Update Keenly to open it.</source>
        <translation>{path} es de un Keenly más reciente y se ha dejado como estaba. Actualiza Keenly para abrirlo.</translation>
    </message>
    <message>
        <source>{path} is not a Keenly store. It was left as it is.</source>
        <translation>{path} no es un archivo de registros de Keenly. Se ha dejado como estaba.</translation>
    </message>
    <message>
        <source>The records in {path} are gone, but their backups are still there.</source>
        <translation>Los registros de {path} han desaparecido, pero quedan sus copias de seguridad.</translation>
    </message>
    <message>
        <source>{path} holds records, so it was not replaced. Choose another name.</source>
        <translation>{path} contiene registros, así que no se ha reemplazado. Elige otro nombre.</translation>
    </message>
    <message>
        <source>The file cannot be read: {cause}.</source>
        <translation>No se puede leer el archivo: {cause}.</translation>
    </message>
    <message>
        <source>The file is damaged or incomplete. Export it again.</source>
        <translation>El archivo está dañado o incompleto. Vuelve a exportarlo.</translation>
    </message>
    <message>
        <source>This is not a list or a spreadsheet. Save it as CSV, text, xlsx or ods.</source>
        <translation>No es una lista ni una hoja de cálculo. Guárdalo como CSV, texto, xlsx u ods.</translation>
    </message>
    <message>
        <source>The file holds more than {megabytes} MB, which is the limit for its kind.</source>
        <translation>El archivo contiene más de {megabytes} MB, que es el límite para su tipo.</translation>
    </message>
    <message>
        <source>The file has more than {limit} rows. Split it into smaller files.</source>
        <translation>El archivo tiene más de {limit} filas. Divídelo en archivos más pequeños.</translation>
    </message>
    <message>
        <source>A sheet spans more than {limit} cells. Copy the list to a new file.</source>
        <translation>Una hoja abarca más de {limit} celdas. Copia la lista a un archivo nuevo.</translation>
    </message>
    <message>
        <source>There is no sheet named “{name}”. The sheets are: {sheets}.</source>
        <translation>No hay ninguna hoja llamada «{name}». Las hojas son: {sheets}.</translation>
    </message>
    <message>
        <source>No row names these columns: {names}.</source>
        <translation>Ninguna fila nombra estas columnas: {names}.</translation>
    </message>
    <message>
        <source>The file has more than {limit} words. Split it into smaller files.</source>
        <translation>El archivo tiene más de {limit} palabras. Divídelo en archivos más pequeños.</translation>
    </message>
    <message>
        <source>There are more than {limit} files in it, which is the limit.</source>
        <translation>Contiene más de {limit} archivos, que es el límite.</translation>
    </message>
    <message>
        <source>No words were found. Each row needs a word and its meaning or picture.</source>
        <translation>No se han encontrado palabras. Cada fila necesita una palabra y su significado o su imagen.</translation>
    </message>
    <message>
        <source>Choose two different columns, from 1 to {count}.</source>
        <translation>Elige dos columnas distintas, de la 1 a la {count}.</translation>
    </message>
    <message>
        <source>This archive is not an Anki deck or a Keenly course. Unpack it first.</source>
        <translation>Este archivo comprimido no es un mazo de Anki ni un curso de Keenly. Descomprímelo primero.</translation>
    </message>
    <message>
        <source>This was made by a newer version of {program}. Update Keenly to open it.</source>
        <translation>Se creó con una versión más reciente de {program}. Actualiza Keenly para abrirlo.</translation>
    </message>
    <message>
        <source>A course needs at least two words with different meanings.</source>
        <translation>Un curso necesita al menos dos palabras con significados distintos.</translation>
    </message>
    <message>
        <source>“{text}” is unfinished. Each word needs a meaning or a picture.</source>
        <translation>«{text}» está sin terminar. Cada palabra necesita un significado o una imagen.</translation>
    </message>
    <message>
        <source>The course in {path} is damaged or gone. Import it again.</source>
        <translation>El curso de {path} está dañado o ya no existe. Vuelve a importarlo.</translation>
    </message>
    <message>
        <source>Add one list at a time. Only pictures and sounds can be added together.</source>
        <translation>Añade las listas de una en una. Solo las imágenes y los sonidos se pueden añadir juntos.</translation>
    </message>
    <message>
        <source>skipped, as it is above the header</source>
        <translation>se omite porque está encima del encabezado</translation>
    </message>
    <message>
        <source>skipped, as it repeats the header</source>
        <translation>se omite porque repite el encabezado</translation>
    </message>
    <message>
        <source>skipped, as it has no word</source>
        <translation>se omite porque no tiene palabra</translation>
    </message>
    <message>
        <source>skipped, as it has no meaning or picture</source>
        <translation>se omite porque no tiene significado ni imagen</translation>
    </message>
    <message>
        <source>skipped, as it is too long for a card</source>
        <translation>se omite porque no cabe en una tarjeta</translation>
    </message>
    <message>
        <source>skipped, as it hides parts of a picture and has no word</source>
        <translation>se omite porque oculta partes de una imagen y no tiene palabra</translation>
    </message>
    <message>
        <source>repeats an earlier word, and is learned once</source>
        <translation>repite una palabra anterior y se aprende una sola vez</translation>
    </message>
    <message>
        <source>this sheet was not read</source>
        <translation>esta hoja no se ha leído</translation>
    </message>
    <message>
        <source>skipped, as it is neither a picture nor the sound of a pictured word</source>
        <translation>se omite porque no es una imagen ni el sonido de una palabra con imagen</translation>
    </message>
    <message>
        <source>this picture or sound was not found</source>
        <translation>no se ha encontrado esta imagen o sonido</translation>
    </message>
    <message>
        <source>this picture is damaged, or not PNG, JPEG, GIF, WebP, BMP, TIFF, AVIF or SVG</source>
        <translation>esta imagen está dañada o no es PNG, JPEG, GIF, WebP, BMP, TIFF, AVIF ni SVG</translation>
    </message>
    <message>
        <source>this sound is not MP3, WAV, Ogg, FLAC, M4A or WebM</source>
        <translation>este sonido no es MP3, WAV, Ogg, FLAC, M4A ni WebM</translation>
    </message>
    <message>
        <source>this picture or sound is over 30 MB, 64 megapixels or, as SVG, 2 MB</source>
        <translation>esta imagen o sonido supera los 30 MB, los 64 megapíxeles o, si es SVG, los 2 MB</translation>
    </message>
    <message>
        <source>this picture is over the limit of 20 for a word</source>
        <translation>esta imagen supera el límite de 20 por palabra</translation>
    </message>
</context>
<context>
    <name>ExportPage</name>
    <message>
        <source>Export and report</source>
        <translation>Exportar y crear informe</translation>
    </message>
    <message>
        <source>Learners go by pseudonyms, unless you add their names.</source>
        <translation>Los estudiantes figuran con seudónimo, salvo que añadas sus nombres.</translation>
    </message>
    <message>
        <source>Export as</source>
        <translation>Exportar como</translation>
    </message>
    <message>
        <source>Add names</source>
        <translation>Añadir nombres</translation>
    </message>
    <message>
        <source>Add what was typed</source>
        <translation>Añadir lo que se escribió</translation>
    </message>
    <message>
        <source>Add demos and pilots</source>
        <translation>Añadir demos y pilotos</translation>
    </message>
    <message>
        <source>Write the report…</source>
        <translation>Crear el informe…</translation>
    </message>
    <message>
        <source>Export…</source>
        <translation>Exportar…</translation>
    </message>
    <message>
        <source>Study</source>
        <translation>Estudio</translation>
    </message>
    <message>
        <source>Class</source>
        <translation>Clase</translation>
    </message>
    <message>
        <source>Learner</source>
        <translation>Estudiante</translation>
    </message>
    <message>
        <source>First day</source>
        <translation>Primer día</translation>
    </message>
    <message>
        <source>Last day</source>
        <translation>Último día</translation>
    </message>
    <message>
        <source>Any</source>
        <translation>Cualquiera</translation>
    </message>
    <message>
        <source>The first day comes after the last.</source>
        <translation>El primer día es posterior al último.</translation>
    </message>
    <message>
        <source>Sittings chosen: {count}</source>
        <translation>Sesiones elegidas: {count}</translation>
    </message>
    <message>
        <source>Choose where to put the export</source>
        <translation>Elige dónde guardar la exportación</translation>
    </message>
    <message>
        <source>Exporting…</source>
        <translation>Exportando…</translation>
    </message>
    <message>
        <source>The export is ready</source>
        <translation>La exportación está lista</translation>
    </message>
    <message>
        <source>Save the report</source>
        <translation>Guardar el informe</translation>
    </message>
    <message>
        <source>The report is ready</source>
        <translation>El informe está listo</translation>
    </message>
    <message>
        <source>Writing the report…</source>
        <translation>Creando el informe…</translation>
    </message>
    <message>
        <source>No program here can open it</source>
        <translation>Ningún programa de este equipo puede abrirlo</translation>
    </message>
    <message>
        <source>Open it</source>
        <translation>Abrir</translation>
    </message>
    <message>
        <source>Done</source>
        <translation>Listo</translation>
    </message>
</context>
<context>
    <name>Exporter</name>
    <message>
        <source>CSV files with a codebook (Psych-DS)</source>
        <translation>Archivos CSV con libro de códigos (Psych-DS)</translation>
    </message>
    <message>
        <source>Spreadsheet (Excel)</source>
        <translation>Hoja de cálculo (Excel)</translation>
    </message>
    <message>
        <source>Trials, for fitting models</source>
        <translation>Ensayos, para ajustar modelos</translation>
    </message>
</context>
<context>
    <name>FailedTestView</name>
    <message>
        <source>Not yet, but you&apos;re learning</source>
        <translation>Todavía no, pero vas aprendiendo</translation>
    </message>
    <message>
        <source>You need {needed} to pass.</source>
        <translation>Necesitas {needed} para aprobar.</translation>
    </message>
    <message>
        <source>Words to practise</source>
        <translation>Palabras para practicar</translation>
    </message>
    <message>
        <source>Keep learning</source>
        <translation>Seguir aprendiendo</translation>
    </message>
</context>
<context>
    <name>GoalLabels</name>
    <message>
        <source>Recognise</source>
        <translation>Reconocer</translation>
    </message>
    <message>
        <source>Spell</source>
        <translation>Escribir</translation>
    </message>
    <message>
        <source>Hear</source>
        <translation>Oír</translation>
    </message>
</context>
<context>
    <name>GradebookPage</name>
    <message>
        <source>Your class</source>
        <translation>Tu clase</translation>
    </message>
    <message>
        <source>Shared folder…</source>
        <translation>Carpeta compartida…</translation>
    </message>
    <message>
        <source>No lessons yet</source>
        <translation>Aún no hay lecciones</translation>
    </message>
    <message>
        <source>Reading the results…</source>
        <translation>Leyendo los resultados…</translation>
    </message>
    <message>
        <source>Assign lessons, or choose the folder where students save their records.</source>
        <translation>Asigna lecciones o elige la carpeta donde los estudiantes guardan sus registros.</translation>
    </message>
    <message>
        <source>Save as PDF…</source>
        <translation>Guardar en PDF…</translation>
    </message>
    <message>
        <source>Print…</source>
        <translation>Imprimir…</translation>
    </message>
    <message>
        <source>Lesson</source>
        <translation>Lección</translation>
    </message>
    <message>
        <source>Can&apos;t be read: {files}</source>
        <translation>No se puede leer: {files}</translation>
    </message>
    <message>
        <source>Keeping up with {folder}</source>
        <translation>Al día con {folder}</translation>
    </message>
    <message>
        <source>From this computer&apos;s records</source>
        <translation>Según los registros de este equipo</translation>
    </message>
    <message>
        <source>Printing…</source>
        <translation>Imprimiendo…</translation>
    </message>
    <message>
        <source>Saving…</source>
        <translation>Guardando…</translation>
    </message>
</context>
<context>
    <name>GradebookView</name>
    <message>
        <source>Students by words</source>
        <translation>Estudiantes por palabras</translation>
    </message>
</context>
<context>
    <name>HomePage</name>
    <message>
        <source>Courses</source>
        <translation>Cursos</translation>
    </message>
    <message>
        <source>What would you like to learn?</source>
        <translation>¿Qué quieres aprender?</translation>
    </message>
    <message>
        <source>Nothing to review today.</source>
        <translation>Hoy no hay nada que repasar.</translation>
    </message>
    <message numerus="yes">
        <source>%n word(s) will be back on {day}.</source>
        <translation>
            <numerusform>%n palabra volverá el {day}.</numerusform>
            <numerusform>%n palabras volverán el {day}.</numerusform>
        </translation>
    </message>
    <message>
        <source>Hello, {name}!</source>
        <translation>¡Hola, {name}!</translation>
    </message>
    <message>
        <source>Progress</source>
        <translation>Progreso</translation>
    </message>
    <message>
        <source>Settings</source>
        <translation>Ajustes</translation>
    </message>
    <message>
        <source>Change learner</source>
        <translation>Cambiar de perfil</translation>
    </message>
    <message numerus="yes">
        <source>%n word(s) to review</source>
        <translation>
            <numerusform>%n palabra para repasar</numerusform>
            <numerusform>%n palabras para repasar</numerusform>
        </translation>
    </message>
    <message>
        <source>Review</source>
        <translation>Repaso</translation>
    </message>
    <message>
        <source>{course} · Carry on where you stopped</source>
        <translation>{course} · Sigue donde lo dejaste</translation>
    </message>
    <message>
        <source>{course} · Your next lesson</source>
        <translation>{course} · Tu próxima lección</translation>
    </message>
    <message>
        <source>Continue</source>
        <translation>Continuar</translation>
    </message>
    <message numerus="yes">
        <source>%n word(s)</source>
        <translation>
            <numerusform>%n palabra</numerusform>
            <numerusform>%n palabras</numerusform>
        </translation>
    </message>
    <message numerus="yes">
        <source>{known} of %n word(s)</source>
        <translation>
            <numerusform>{known} de %n palabra</numerusform>
            <numerusform>{known} de %n palabras</numerusform>
        </translation>
    </message>
    <message>
        <source>Add your own words</source>
        <translation>Añade tus palabras</translation>
    </message>
    <message>
        <source>Or drop a file here</source>
        <translation>O suelta aquí un archivo</translation>
    </message>
</context>
<context>
    <name>InstructorPage</name>
    <message>
        <source>For instructors</source>
        <translation>Para docentes</translation>
    </message>
    <message>
        <source>Your class</source>
        <translation>Tu clase</translation>
    </message>
    <message>
        <source>See the class</source>
        <translation>Ver la clase</translation>
    </message>
    <message>
        <source>Who needs help, and with what</source>
        <translation>Quién necesita ayuda, y con qué</translation>
    </message>
    <message>
        <source>Assignments</source>
        <translation>Tareas</translation>
    </message>
    <message>
        <source>Set lessons, a goal and a pass mark</source>
        <translation>Elige lecciones, objetivo y nota</translation>
    </message>
    <message>
        <source>Class list</source>
        <translation>Lista de clase</translation>
    </message>
    <message>
        <source>Names and picture passwords</source>
        <translation>Nombres y contraseñas de dibujos</translation>
    </message>
    <message>
        <source>Records and research</source>
        <translation>Registros e investigación</translation>
    </message>
    <message>
        <source>Save to USB stick</source>
        <translation>Guardar en memoria USB</translation>
    </message>
    <message>
        <source>This computer&apos;s records in one file</source>
        <translation>Los registros de este equipo en un archivo</translation>
    </message>
    <message>
        <source>Combine records</source>
        <translation>Combinar registros</translation>
    </message>
    <message>
        <source>From a folder or a USB stick</source>
        <translation>De una carpeta o una memoria USB</translation>
    </message>
    <message>
        <source>Join profiles</source>
        <translation>Unir perfiles</translation>
    </message>
    <message>
        <source>When one student has two</source>
        <translation>Cuando un estudiante tiene dos</translation>
    </message>
    <message>
        <source>Export and report</source>
        <translation>Exportar y crear informe</translation>
    </message>
    <message>
        <source>Tables, spreadsheets and charts</source>
        <translation>Tablas, hojas de cálculo y gráficos</translation>
    </message>
    <message>
        <source>Studies</source>
        <translation>Estudios</translation>
    </message>
    <message>
        <source>Add, pilot and run a study</source>
        <translation>Añade, prueba y realiza un estudio</translation>
    </message>
</context>
<context>
    <name>Lab</name>
    <message>
        <source>Tell your instructor: {files} could not be read.</source>
        <translation>Avisa a tu docente: no se pudo leer {files}.</translation>
    </message>
</context>
<context>
    <name>LessonPage</name>
    <message>
        <source>Review</source>
        <translation>Repaso</translation>
    </message>
    <message>
        <source>Tell the tutor</source>
        <translation>Díselo al tutor</translation>
    </message>
</context>
<context>
    <name>LessonView</name>
    <message>
        <source>Also: {words}</source>
        <translation>También: {words}</translation>
    </message>
    <message>
        <source>Listen</source>
        <translation>Escuchar</translation>
    </message>
    <message>
        <source>Translation</source>
        <translation>Traducción</translation>
    </message>
</context>
<context>
    <name>MergeResultPage</name>
    <message>
        <source>Records combined</source>
        <translation>Registros combinados</translation>
    </message>
    <message>
        <source>Nothing was added</source>
        <translation>No se añadió nada</translation>
    </message>
    <message>
        <source>Files combined</source>
        <translation>Archivos combinados</translation>
    </message>
    <message>
        <source>New sittings</source>
        <translation>Sesiones nuevas</translation>
    </message>
    <message>
        <source>New learners</source>
        <translation>Estudiantes nuevos</translation>
    </message>
    <message>
        <source>Learners in all</source>
        <translation>Estudiantes en total</translation>
    </message>
    <message>
        <source>Erased</source>
        <translation>Borrado</translation>
    </message>
    <message>
        <source>Names that more than one profile has: {count}.</source>
        <translation>Nombres que tiene más de un perfil: {count}.</translation>
    </message>
    <message>
        <source>Look for duplicates</source>
        <translation>Buscar duplicados</translation>
    </message>
    <message>
        <source>Done</source>
        <translation>Listo</translation>
    </message>
    <message numerus="yes">
        <source>%n learner(s) not added, since they were erased.</source>
        <translation>
            <numerusform>No se añadió %n estudiante, porque se había borrado.</numerusform>
            <numerusform>No se añadieron %n estudiantes, porque se habían borrado.</numerusform>
        </translation>
    </message>
    <message numerus="yes">
        <source>Camera readings of %n sitting(s) not added, since they were erased.</source>
        <translation>
            <numerusform>No se añadieron las lecturas de cámara de %n sesión, porque se habían borrado.</numerusform>
            <numerusform>No se añadieron las lecturas de cámara de %n sesiones, porque se habían borrado.</numerusform>
        </translation>
    </message>
    <message>
        <source>Kept here, though an older Keenly deleted them on another computer: {names}. If one of them asked to be erased, choose “Erase everywhere” in the class list.</source>
        <translation>Se conservan aquí, aunque un Keenly anterior los eliminó en otro equipo: {names}. Si alguno pidió que se borraran sus datos, elige «Borrar en todas partes» en la lista de clase.</translation>
    </message>
    <message>
        <source>It is damaged. Save it again on its computer.</source>
        <translation>Está dañado. Vuelve a guardarlo en su equipo.</translation>
    </message>
    <message>
        <source>It is from a newer Keenly. Update Keenly on this computer.</source>
        <translation>Es de un Keenly más reciente. Actualiza Keenly en este equipo.</translation>
    </message>
    <message>
        <source>Another program is using it. Try again in a moment.</source>
        <translation>Otro programa lo está usando. Inténtalo de nuevo en un momento.</translation>
    </message>
    <message>
        <source>It could not be read. Check the drive.</source>
        <translation>No se pudo leer. Revisa la unidad.</translation>
    </message>
    <message>
        <source>Left out</source>
        <translation>Omitido</translation>
    </message>
</context>
<context>
    <name>MessageView</name>
    <message>
        <source>You got {right} of {total} right.</source>
        <translation>Has acertado {right} de {total}.</translation>
    </message>
</context>
<context>
    <name>NewPasswordPage</name>
    <message>
        <source>Your picture password</source>
        <translation>Tu contraseña de dibujos</translation>
    </message>
    <message>
        <source>Now pick the same three again</source>
        <translation>Ahora elige otra vez los mismos tres</translation>
    </message>
    <message>
        <source>Pick three pictures, and remember their order</source>
        <translation>Elige tres dibujos y recuerda su orden</translation>
    </message>
    <message>
        <source>Your picture password is set.</source>
        <translation>Ya tienes contraseña de dibujos.</translation>
    </message>
    <message>
        <source>Those were not the same. Let&apos;s start again.</source>
        <translation>No eran los mismos. Empecemos de nuevo.</translation>
    </message>
</context>
<context>
    <name>Page</name>
    <message>
        <source>Back</source>
        <translation>Atrás</translation>
    </message>
</context>
<context>
    <name>ParticipantHomePage</name>
    <message>
        <source>I did the lesson on another computer</source>
        <translation>Hice la lección en otro equipo</translation>
    </message>
    <message>
        <source>Leave the study</source>
        <translation>Dejar el estudio</translation>
    </message>
    <message>
        <source>First test</source>
        <translation>Prueba inicial</translation>
    </message>
    <message>
        <source>Lesson</source>
        <translation>Lección</translation>
    </message>
    <message>
        <source>Review</source>
        <translation>Repaso</translation>
    </message>
    <message>
        <source>Later test</source>
        <translation>Prueba posterior</translation>
    </message>
    <message>
        <source>It shows whether you know any of the words already.</source>
        <translation>Muestra si ya conoces alguna de las palabras.</translation>
    </message>
    <message>
        <source>Learn the words until you pass the test, or the time is up.</source>
        <translation>Aprende las palabras hasta que apruebes la prueba o se acabe el tiempo.</translation>
    </message>
    <message>
        <source>Go over the words that are due today.</source>
        <translation>Repasa las palabras de hoy.</translation>
    </message>
    <message>
        <source>It shows which words you still remember.</source>
        <translation>Muestra qué palabras recuerdas todavía.</translation>
    </message>
    <message>
        <source>Start</source>
        <translation>Empezar</translation>
    </message>
    <message>
        <source>Thank you!</source>
        <translation>¡Gracias!</translation>
    </message>
    <message>
        <source>You have finished the study.</source>
        <translation>Has terminado el estudio.</translation>
    </message>
    <message>
        <source>That&apos;s all for now</source>
        <translation>Eso es todo por ahora</translation>
    </message>
    <message>
        <source>The later test opens on {when}. Keep your number.</source>
        <translation>La prueba posterior se abre el {when}. Guarda tu número.</translation>
    </message>
    <message>
        <source>Done</source>
        <translation>Listo</translation>
    </message>
    <message>
        <source>Finished</source>
        <translation>Terminada</translation>
    </message>
    <message>
        <source>Now</source>
        <translation>Ahora</translation>
    </message>
    <message>
        <source>Still to come</source>
        <translation>Más adelante</translation>
    </message>
    <message>
        <source>Go straight to the later test?</source>
        <translation>¿Ir directamente a la prueba posterior?</translation>
    </message>
    <message>
        <source>Only do this if you finished the lesson, and were told to come back now.</source>
        <translation>Hazlo solo si terminaste la lección y te pidieron volver ahora.</translation>
    </message>
    <message>
        <source>Take the later test</source>
        <translation>Hacer la prueba posterior</translation>
    </message>
    <message>
        <source>Cancel</source>
        <translation>Cancelar</translation>
    </message>
    <message>
        <source>Leave the study?</source>
        <translation>¿Dejar el estudio?</translation>
    </message>
    <message>
        <source>All your answers will be erased, and your number can&apos;t be used again. If you also used another computer, tell the researcher, so that they are erased there too.</source>
        <translation>Se borrarán todas tus respuestas y tu número no se podrá volver a usar. Si también usaste otro equipo, avisa a quien dirige el estudio para que se borren allí también.</translation>
    </message>
    <message>
        <source>Leave and erase</source>
        <translation>Dejarlo y borrar</translation>
    </message>
    <message>
        <source>Stay</source>
        <translation>Quedarme</translation>
    </message>
    <message>
        <source>You have left the study, and your answers are erased from this computer.</source>
        <translation>Has dejado el estudio y tus respuestas se han borrado de este equipo.</translation>
    </message>
</context>
<context>
    <name>ParticipantLoginPage</name>
    <message>
        <source>What is your participant number?</source>
        <translation>¿Cuál es tu número de participante?</translation>
    </message>
    <message>
        <source>Continue</source>
        <translation>Continuar</translation>
    </message>
    <message>
        <source>Pilot: these records are left out of the results.</source>
        <translation>Prueba piloto: estos registros no cuentan en los resultados.</translation>
    </message>
    <message>
        <source>The study uses the camera, but it is off on this computer.</source>
        <translation>El estudio usa la cámara, pero está desactivada en este equipo.</translation>
    </message>
    <message>
        <source>The markers are being recorded.</source>
        <translation>Los marcadores se están grabando.</translation>
    </message>
    <message>
        <source>No recorder is listening to the markers yet.</source>
        <translation>Ningún grabador recibe todavía los marcadores.</translation>
    </message>
    <message>
        <source>The markers are open to other computers on the network.</source>
        <translation>Los marcadores están abiertos a otros equipos de la red.</translation>
    </message>
    <message>
        <source>The markers stay on this computer.</source>
        <translation>Los marcadores no salen de este equipo.</translation>
    </message>
    <message>
        <source>The markers are hidden from other computers, but only a firewall stops one that knows this computer&apos;s address.</source>
        <translation>Los marcadores están ocultos para otros equipos, pero solo un cortafuegos detiene a uno que conozca la dirección de este equipo.</translation>
    </message>
    <message>
        <source>Type the number that you were given, such as 12.</source>
        <translation>Escribe el número que te dieron, por ejemplo 12.</translation>
    </message>
    <message>
        <source>This number has left the study. Ask the researcher for a new one.</source>
        <translation>Este número dejó el estudio. Pide otro a quien lo dirige.</translation>
    </message>
    <message>
        <source>The study has changed since you began. Please tell the researcher.</source>
        <translation>El estudio cambió desde que empezaste. Avisa a quien lo dirige.</translation>
    </message>
    <message>
        <source>This computer can&apos;t say the words aloud. Please tell the researcher.</source>
        <translation>Este equipo no puede pronunciar las palabras. Avisa a quien dirige el estudio.</translation>
    </message>
</context>
<context>
    <name>Parts</name>
    <message>
        <source>Remove</source>
        <translation>Quitar</translation>
    </message>
    <message>
        <source>Keep it</source>
        <translation>Conservarlo</translation>
    </message>
</context>
<context>
    <name>PauseView</name>
    <message>
        <source>Paused</source>
        <translation>En pausa</translation>
    </message>
    <message>
        <source>Your answers are saved. Take your time.</source>
        <translation>Tus respuestas están guardadas. Tómate tu tiempo.</translation>
    </message>
    <message>
        <source>Resume</source>
        <translation>Reanudar</translation>
    </message>
    <message>
        <source>Finish for now</source>
        <translation>Terminar por ahora</translation>
    </message>
</context>
<context>
    <name>PicturePad</name>
    <message>
        <source>Apple</source>
        <translation>Manzana</translation>
    </message>
    <message>
        <source>Fish</source>
        <translation>Pez</translation>
    </message>
    <message>
        <source>Moon</source>
        <translation>Luna</translation>
    </message>
    <message>
        <source>Car</source>
        <translation>Coche</translation>
    </message>
    <message>
        <source>Tree</source>
        <translation>Árbol</translation>
    </message>
    <message>
        <source>House</source>
        <translation>Casa</translation>
    </message>
    <message>
        <source>Balloon</source>
        <translation>Globo</translation>
    </message>
    <message>
        <source>Bee</source>
        <translation>Abeja</translation>
    </message>
    <message>
        <source>Umbrella</source>
        <translation>Paraguas</translation>
    </message>
    <message>
        <source>Start again</source>
        <translation>Empezar de nuevo</translation>
    </message>
    <message>
        <source>{picked} of {total}</source>
        <translation>{picked} de {total}</translation>
    </message>
</context>
<context>
    <name>PicturePage</name>
    <message>
        <source>What else does it show?</source>
        <translation>¿Qué más muestra?</translation>
    </message>
    <message>
        <source>It will never be offered as a wrong answer for the words that you tick.</source>
        <translation>Nunca saldrá como respuesta incorrecta para las palabras que marques.</translation>
    </message>
    <message>
        <source>Search</source>
        <translation>Buscar</translation>
    </message>
    <message>
        <source>Other words</source>
        <translation>Otras palabras</translation>
    </message>
    <message>
        <source>Remove this picture</source>
        <translation>Quitar esta imagen</translation>
    </message>
    <message>
        <source>Done</source>
        <translation>Listo</translation>
    </message>
</context>
<context>
    <name>PinPage</name>
    <message>
        <source>This is for your instructor</source>
        <translation>Esto es para tu docente</translation>
    </message>
    <message>
        <source>Instructor&apos;s PIN</source>
        <translation>PIN del docente</translation>
    </message>
    <message>
        <source>Unlock</source>
        <translation>Desbloquear</translation>
    </message>
    <message>
        <source>Cancel</source>
        <translation>Cancelar</translation>
    </message>
    <message>
        <source>That is not the PIN.</source>
        <translation>Ese no es el PIN.</translation>
    </message>
</context>
<context>
    <name>PreferenceControls</name>
    <message>
        <source>Tutor decides</source>
        <translation>Decide el tutor</translation>
    </message>
    <message>
        <source>Fewer</source>
        <translation>Menos</translation>
    </message>
    <message>
        <source>Less</source>
        <translation>Menos</translation>
    </message>
    <message>
        <source>More</source>
        <translation>Más</translation>
    </message>
    <message>
        <source>Questions</source>
        <translation>Preguntas</translation>
    </message>
    <message>
        <source>Typing</source>
        <translation>Escribir</translation>
    </message>
    <message>
        <source>Listening</source>
        <translation>Escuchar</translation>
    </message>
    <message>
        <source>Chimes and breaks</source>
        <translation>Avisos y descansos</translation>
    </message>
    <message>
        <source>Difficulty</source>
        <translation>Dificultad</translation>
    </message>
    <message>
        <source>Easier</source>
        <translation>Más fácil</translation>
    </message>
    <message>
        <source>Harder</source>
        <translation>Más difícil</translation>
    </message>
    <message>
        <source>Variety</source>
        <translation>Variedad</translation>
    </message>
</context>
<context>
    <name>PreferencePage</name>
    <message>
        <source>Tell the tutor</source>
        <translation>Díselo al tutor</translation>
    </message>
    <message>
        <source>Done</source>
        <translation>Listo</translation>
    </message>
    <message>
        <source>What would you like?</source>
        <translation>¿Qué te gustaría?</translation>
    </message>
    <message>
        <source>Too many quizzes? Too easy? Tell me!</source>
        <translation>¿Demasiadas preguntas? ¿Muy fácil? ¡Dímelo!</translation>
    </message>
    <message>
        <source>Send</source>
        <translation>Enviar</translation>
    </message>
    <message>
        <source>How would you like to learn?</source>
        <translation>¿Cómo te gustaría aprender?</translation>
    </message>
    <message>
        <source>Undo</source>
        <translation>Deshacer</translation>
    </message>
    <message>
        <source>I didn&apos;t understand the rest, so I can&apos;t act on it.</source>
        <translation>No entendí el resto, así que no puedo tenerlo en cuenta.</translation>
    </message>
    <message>
        <source>I didn&apos;t understand that, so nothing has changed. Try other words, or the buttons below.</source>
        <translation>No lo he entendido, así que nada ha cambiado. Prueba con otras palabras o con los botones.</translation>
    </message>
    <message>
        <source>Undone. It&apos;s back as it was.</source>
        <translation>Deshecho. Todo está como antes.</translation>
    </message>
    <message>
        <source>I&apos;ll decide that.</source>
        <translation>Eso lo decidiré yo.</translation>
    </message>
    <message>
        <source>fewer questions</source>
        <translation>menos preguntas</translation>
    </message>
    <message>
        <source>more questions</source>
        <translation>más preguntas</translation>
    </message>
    <message>
        <source>less typing</source>
        <translation>escribir menos</translation>
    </message>
    <message>
        <source>more typing</source>
        <translation>escribir más</translation>
    </message>
    <message>
        <source>less listening</source>
        <translation>escuchar menos</translation>
    </message>
    <message>
        <source>more listening</source>
        <translation>escuchar más</translation>
    </message>
    <message>
        <source>fewer chimes and breaks</source>
        <translation>menos avisos y descansos</translation>
    </message>
    <message>
        <source>more chimes and breaks</source>
        <translation>más avisos y descansos</translation>
    </message>
    <message>
        <source>easier questions</source>
        <translation>preguntas más fáciles</translation>
    </message>
    <message>
        <source>harder questions</source>
        <translation>preguntas más difíciles</translation>
    </message>
    <message>
        <source>more repeating</source>
        <translation>repetir más</translation>
    </message>
    <message>
        <source>more variety</source>
        <translation>más variedad</translation>
    </message>
    <message>
        <source>Got it: {wishes}.</source>
        <translation>Entendido: {wishes}.</translation>
    </message>
    <message>
        <source>Thanks! Going by the last few steps: {wishes}.</source>
        <translation>¡Gracias! Según los últimos pasos: {wishes}.</translation>
    </message>
    <message>
        <source>Chimes and breaks are switched off for now.</source>
        <translation>Por ahora, los avisos y descansos están desactivados.</translation>
    </message>
    <message>
        <source>Turn the sound on to hear the words.</source>
        <translation>Activa el sonido para oír las palabras.</translation>
    </message>
    <message>
        <source>The test still needs it, since it is your goal.</source>
        <translation>La prueba lo sigue pidiendo, porque es tu objetivo.</translation>
    </message>
</context>
<context>
    <name>PreviewPage</name>
    <message>
        <source>Reading your words…</source>
        <translation>Leyendo tus palabras…</translation>
    </message>
    <message>
        <source>Check your words</source>
        <translation>Revisa tus palabras</translation>
    </message>
    <message>
        <source>Words</source>
        <translation>Palabras</translation>
    </message>
    <message>
        <source>Left out</source>
        <translation>Omitido</translation>
    </message>
    <message numerus="yes">
        <source>%n word(s)</source>
        <translation>
            <numerusform>%n palabra</numerusform>
            <numerusform>%n palabras</numerusform>
        </translation>
    </message>
    <message numerus="yes">
        <source>%n left out</source>
        <translation>
            <numerusform>%n omisión</numerusform>
            <numerusform>%n omisiones</numerusform>
        </translation>
    </message>
    <message>
        <source>Show</source>
        <translation>Mostrar</translation>
    </message>
    <message numerus="yes">
        <source>%n picture(s) matched only the meaning. Tick any that fit.</source>
        <translation>
            <numerusform>%n imagen coincide solo por el significado. Márcala si encaja.</numerusform>
            <numerusform>%n imágenes coinciden solo por el significado. Marca las que encajen.</numerusform>
        </translation>
    </message>
    <message numerus="yes">
        <source>%n lesson(s)</source>
        <translation>
            <numerusform>%n lección</numerusform>
            <numerusform>%n lecciones</numerusform>
        </translation>
    </message>
    <message>
        <source>Add this course</source>
        <translation>Añadir este curso</translation>
    </message>
    <message>
        <source>Add and edit</source>
        <translation>Añadir y editar</translation>
    </message>
    <message>
        <source>Title</source>
        <translation>Título</translation>
    </message>
    <message>
        <source>Sheet</source>
        <translation>Hoja</translation>
    </message>
    <message>
        <source>Word</source>
        <translation>Palabra</translation>
    </message>
    <message>
        <source>Meaning</source>
        <translation>Significado</translation>
    </message>
    <message>
        <source>Swap them</source>
        <translation>Intercambiarlos</translation>
    </message>
    <message numerus="yes">
        <source>Add pictures to %n word(s)</source>
        <translation>
            <numerusform>Ilustrar %n palabra</numerusform>
            <numerusform>Ilustrar %n palabras</numerusform>
        </translation>
    </message>
    <message>
        <source>Keep my Anki progress</source>
        <translation>Mi progreso de Anki</translation>
    </message>
    <message>
        <source>Saving…</source>
        <translation>Guardando…</translation>
    </message>
    <message>
        <source>You have another version of this course</source>
        <translation>Tienes otra versión de este curso</translation>
    </message>
    <message>
        <source>If you replace it, changes made to it here are lost. Progress is kept.</source>
        <translation>Si la reemplazas, se pierden los cambios hechos aquí. El progreso se conserva.</translation>
    </message>
    <message>
        <source>Replace it</source>
        <translation>Reemplazarla</translation>
    </message>
    <message>
        <source>Keep both</source>
        <translation>Conservar ambas</translation>
    </message>
    <message>
        <source>Cancel</source>
        <translation>Cancelar</translation>
    </message>
    <message>
        <source>“{title}” is ready to learn.</source>
        <translation>Ya puedes aprender «{title}».</translation>
    </message>
</context>
<context>
    <name>ProfileForm</name>
    <message>
        <source>Fox</source>
        <translation>Zorro</translation>
    </message>
    <message>
        <source>Panda</source>
        <translation>Panda</translation>
    </message>
    <message>
        <source>Frog</source>
        <translation>Rana</translation>
    </message>
    <message>
        <source>Lion</source>
        <translation>León</translation>
    </message>
    <message>
        <source>Octopus</source>
        <translation>Pulpo</translation>
    </message>
    <message>
        <source>Unicorn</source>
        <translation>Unicornio</translation>
    </message>
    <message>
        <source>Turtle</source>
        <translation>Tortuga</translation>
    </message>
    <message>
        <source>Butterfly</source>
        <translation>Mariposa</translation>
    </message>
    <message>
        <source>Whale</source>
        <translation>Ballena</translation>
    </message>
    <message>
        <source>Dinosaur</source>
        <translation>Dinosaurio</translation>
    </message>
    <message>
        <source>Rocket</source>
        <translation>Cohete</translation>
    </message>
    <message>
        <source>Ball</source>
        <translation>Balón</translation>
    </message>
    <message>
        <source>Guitar</source>
        <translation>Guitarra</translation>
    </message>
    <message>
        <source>Sunflower</source>
        <translation>Girasol</translation>
    </message>
    <message>
        <source>Watermelon</source>
        <translation>Sandía</translation>
    </message>
    <message>
        <source>Rainbow</source>
        <translation>Arcoíris</translation>
    </message>
    <message>
        <source>About you</source>
        <translation>Sobre ti</translation>
    </message>
    <message>
        <source>New learner</source>
        <translation>Nuevo perfil</translation>
    </message>
    <message>
        <source>What&apos;s your name?</source>
        <translation>¿Cómo te llamas?</translation>
    </message>
    <message>
        <source>Which language do you speak?</source>
        <translation>¿Qué idioma hablas?</translation>
    </message>
    <message>
        <source>Pick your picture</source>
        <translation>Elige tu imagen</translation>
    </message>
    <message>
        <source>Save</source>
        <translation>Guardar</translation>
    </message>
    <message>
        <source>Let&apos;s go</source>
        <translation>¡Vamos!</translation>
    </message>
    <message>
        <source>Type your name first.</source>
        <translation>Escribe primero tu nombre.</translation>
    </message>
</context>
<context>
    <name>ProfileMergePage</name>
    <message>
        <source>Join profiles</source>
        <translation>Unir perfiles</translation>
    </message>
    <message>
        <source>Two students can share a name, so Keenly never joins profiles by itself.</source>
        <translation>Dos estudiantes pueden llamarse igual, así que Keenly nunca une perfiles por su cuenta.</translation>
    </message>
    <message>
        <source>There are no two profiles to join.</source>
        <translation>No hay dos perfiles que unir.</translation>
    </message>
    <message>
        <source>Nothing to join</source>
        <translation>Nada que unir</translation>
    </message>
    <message>
        <source>Choose a profile</source>
        <translation>Elige un perfil</translation>
    </message>
    <message>
        <source>Keep this profile</source>
        <translation>Conservar este perfil</translation>
    </message>
    <message>
        <source>Give it all the work of this one</source>
        <translation>Pasarle todo el trabajo de este</translation>
    </message>
    <message>
        <source>Profiles that share a name are listed first.</source>
        <translation>Los perfiles con el mismo nombre aparecen primero.</translation>
    </message>
    <message>
        <source>Join them…</source>
        <translation>Unirlos…</translation>
    </message>
    <message>
        <source>sittings: {count}, the last on {day}</source>
        <translation>sesiones: {count}, la última el {day}</translation>
    </message>
    <message>
        <source>no sittings</source>
        <translation>sin sesiones</translation>
    </message>
    <message>
        <source>{kept}
{duplicate}

They become one, here and wherever these records are combined. Deleting either then deletes both. This can&apos;t be undone.</source>
        <translation>{kept}
{duplicate}

Serán uno solo, aquí y donde se combinen estos registros. Borrar uno borrará los dos. No se puede deshacer.</translation>
    </message>
    <message>
        <source>Join them</source>
        <translation>Unirlos</translation>
    </message>
    <message>
        <source>Keep them apart</source>
        <translation>Mantenerlos separados</translation>
    </message>
    <message>
        <source>Are these one student?</source>
        <translation>¿Son el mismo estudiante?</translation>
    </message>
    <message>
        <source>The two profiles are now one.</source>
        <translation>Los dos perfiles ya son uno.</translation>
    </message>
</context>
<context>
    <name>ProfilesPage</name>
    <message>
        <source>Who is learning today?</source>
        <translation>¿Quién aprende hoy?</translation>
    </message>
    <message>
        <source>Find your name</source>
        <translation>Busca tu nombre</translation>
    </message>
    <message>
        <source>Close Keenly</source>
        <translation>Cerrar Keenly</translation>
    </message>
    <message numerus="yes">
        <source>Show %n more</source>
        <translation>
            <numerusform>Mostrar %n más</numerusform>
            <numerusform>Mostrar %n más</numerusform>
        </translation>
    </message>
    <message>
        <source>New learner</source>
        <translation>Nuevo perfil</translation>
    </message>
</context>
<context>
    <name>ProgressPage</name>
    <message>
        <source>Your progress</source>
        <translation>Tu progreso</translation>
    </message>
    <message>
        <source>Minutes in the last week</source>
        <translation>Minutos de la última semana</translation>
    </message>
    <message>
        <source>Words coming up for review</source>
        <translation>Palabras que tocará repasar</translation>
    </message>
    <message>
        <source>Pass a lesson, and its words will appear here.</source>
        <translation>Aprueba una lección y sus palabras aparecerán aquí.</translation>
    </message>
    <message numerus="yes">
        <source>{known} of %n word(s)</source>
        <translation>
            <numerusform>{known} de %n palabra</numerusform>
            <numerusform>{known} de %n palabras</numerusform>
        </translation>
    </message>
    <message numerus="yes">
        <source>You know %n of these only in writing so far.</source>
        <translation>
            <numerusform>Por ahora conoces %n de ellas solo por escrito.</numerusform>
            <numerusform>Por ahora conoces %n de ellas solo por escrito.</numerusform>
        </translation>
    </message>
    <message>
        <source>…and {count} more</source>
        <translation>…y {count} más</translation>
    </message>
</context>
<context>
    <name>QuestionView</name>
    <message>
        <source>Question {number} of {total}</source>
        <translation>Pregunta {number} de {total}</translation>
    </message>
    <message>
        <source>Quick check</source>
        <translation>Comprobación rápida</translation>
    </message>
    <message>
        <source>I don&apos;t know</source>
        <translation>No lo sé</translation>
    </message>
    <message>
        <source>That&apos;s right!</source>
        <translation>¡Correcto!</translation>
    </message>
    <message>
        <source>No problem. Here it is.</source>
        <translation>No pasa nada. Aquí está.</translation>
    </message>
    <message>
        <source>Not quite.</source>
        <translation>No es esa.</translation>
    </message>
    <message>
        <source>Nearly! Look at the accents.</source>
        <translation>¡Casi! Fíjate en los acentos.</translation>
    </message>
    <message>
        <source>“{word}” means “{meaning}”.</source>
        <translation>«{word}» significa «{meaning}».</translation>
    </message>
    <message>
        <source>Next</source>
        <translation>Siguiente</translation>
    </message>
</context>
<context>
    <name>RecoveryPage</name>
    <message>
        <source>Try again</source>
        <translation>Reintentar</translation>
    </message>
    <message>
        <source>This computer&apos;s settings need mending</source>
        <translation>Hay que corregir los ajustes de este equipo</translation>
    </message>
    <message>
        <source>Show this to whoever looks after the computer.</source>
        <translation>Muestra esto a quien se encarga del equipo.</translation>
    </message>
    <message>
        <source>Keenly is already open</source>
        <translation>Keenly ya está abierto</translation>
    </message>
    <message>
        <source>Carry on there, or close it and try again.</source>
        <translation>Sigue allí, o ciérralo y vuelve a intentarlo.</translation>
    </message>
    <message>
        <source>The records cannot be opened</source>
        <translation>No se pueden abrir los registros</translation>
    </message>
    <message>
        <source>Keenly cannot save here</source>
        <translation>Keenly no puede guardar aquí</translation>
    </message>
    <message>
        <source>If you choose another folder, choose the same one next time.</source>
        <translation>Si eliges otra carpeta, elige la misma la próxima vez.</translation>
    </message>
    <message>
        <source>Choose another folder</source>
        <translation>Elegir otra carpeta</translation>
    </message>
    <message>
        <source>Close</source>
        <translation>Cerrar</translation>
    </message>
    <message>
        <source>This file is kept, set aside.</source>
        <translation>Este archivo se conserva aparte.</translation>
    </message>
    <message>
        <source>Start with no records</source>
        <translation>Empezar sin registros</translation>
    </message>
    <message>
        <source>There is no good backup.</source>
        <translation>No hay ninguna copia de seguridad en buen estado.</translation>
    </message>
    <message>
        <source>You can go on from the backup of {day}, without any later work.</source>
        <translation>Puedes seguir desde la copia del {day}, sin el trabajo posterior.</translation>
    </message>
    <message>
        <source>Use the backup</source>
        <translation>Usar la copia</translation>
    </message>
    <message>
        <source>Each student will be asked about the camera again.</source>
        <translation>Se volverá a preguntar a cada estudiante por la cámara.</translation>
    </message>
    <message>
        <source>Start with no records?</source>
        <translation>¿Empezar sin registros?</translation>
    </message>
    <message>
        <source>Every student here will begin again from nothing.</source>
        <translation>Todos los estudiantes de este equipo empezarán de cero.</translation>
    </message>
    <message>
        <source>Cancel</source>
        <translation>Cancelar</translation>
    </message>
</context>
<context>
    <name>RecoveryWindow</name>
    <message>
        <source>That didn&apos;t work</source>
        <translation>No ha funcionado</translation>
    </message>
    <message>
        <source>Choose another folder</source>
        <translation>Elegir otra carpeta</translation>
    </message>
</context>
<context>
    <name>ResultView</name>
    <message>
        <source>Round done!</source>
        <translation>¡Ronda terminada!</translation>
    </message>
    <message numerus="yes">
        <source>%n more word(s) to review today.</source>
        <translation>
            <numerusform>Queda %n palabra por repasar hoy.</numerusform>
            <numerusform>Quedan %n palabras por repasar hoy.</numerusform>
        </translation>
    </message>
    <message>
        <source>Review done!</source>
        <translation>¡Repaso terminado!</translation>
    </message>
    <message>
        <source>You passed!</source>
        <translation>¡Has aprobado!</translation>
    </message>
    <message>
        <source>Thank you!</source>
        <translation>¡Gracias!</translation>
    </message>
    <message>
        <source>Your answers are saved.</source>
        <translation>Tus respuestas están guardadas.</translation>
    </message>
    <message>
        <source>Good work. That&apos;s enough for now.</source>
        <translation>Buen trabajo. Por ahora es suficiente.</translation>
    </message>
    <message>
        <source>Next time you&apos;ll carry on from here.</source>
        <translation>La próxima vez seguirás desde aquí.</translation>
    </message>
    <message>
        <source>You passed in writing!</source>
        <translation>¡Has aprobado por escrito!</translation>
    </message>
    <message numerus="yes">
        <source>%n question(s) had no sound, so this doesn&apos;t count as listening.</source>
        <translation>
            <numerusform>%n pregunta no tuvo sonido, así que no cuenta como escucha.</numerusform>
            <numerusform>%n preguntas no tuvieron sonido, así que no cuenta como escucha.</numerusform>
        </translation>
    </message>
    <message>
        <source>Words you learnt</source>
        <translation>Palabras que has aprendido</translation>
    </message>
    <message>
        <source>Words you reviewed</source>
        <translation>Palabras repasadas</translation>
    </message>
    <message>
        <source>Words to practise</source>
        <translation>Palabras para practicar</translation>
    </message>
    <message>
        <source>Finish for now</source>
        <translation>Terminar por ahora</translation>
    </message>
    <message>
        <source>Next round</source>
        <translation>Siguiente ronda</translation>
    </message>
    <message>
        <source>Done</source>
        <translation>Listo</translation>
    </message>
</context>
<context>
    <name>RosterPage</name>
    <message>
        <source>Class list</source>
        <translation>Lista de clase</translation>
    </message>
    <message numerus="yes">
        <source>%n student(s)</source>
        <translation>
            <numerusform>%n estudiante</numerusform>
            <numerusform>%n estudiantes</numerusform>
        </translation>
    </message>
    <message>
        <source>Add from a spreadsheet</source>
        <translation>Añadir desde una hoja de cálculo</translation>
    </message>
    <message>
        <source>Use a spreadsheet with a column headed Name, and Class or Student id if you have them. The same list gives the same students on every computer.</source>
        <translation>Usa una hoja de cálculo con una columna titulada Nombre, y Clase o Matrícula si las tienes. La misma lista da los mismos estudiantes en todos los equipos.</translation>
    </message>
    <message>
        <source>No students yet</source>
        <translation>Aún no hay estudiantes</translation>
    </message>
    <message>
        <source>Save the list</source>
        <translation>Guardar la lista</translation>
    </message>
    <message>
        <source>Find a name or class</source>
        <translation>Busca un nombre o una clase</translation>
    </message>
    <message numerus="yes">
        <source>And %n more: search to find them.</source>
        <translation>
            <numerusform>Y %n más: usa el buscador.</numerusform>
            <numerusform>Y %n más: usa el buscador.</numerusform>
        </translation>
    </message>
    <message>
        <source>Reset password</source>
        <translation>Quitar contraseña</translation>
    </message>
    <message>
        <source>Delete {name}</source>
        <translation>Eliminar a {name}</translation>
    </message>
    <message>
        <source>{name} no longer has a picture password.</source>
        <translation>{name} ya no tiene contraseña de dibujos.</translation>
    </message>
</context>
<context>
    <name>SaveErrorView</name>
    <message>
        <source>This step is not saved yet</source>
        <translation>Este paso aún no está guardado</translation>
    </message>
    <message>
        <source>Your earlier answers are safe. If you stop now, this step comes again.</source>
        <translation>Tus respuestas anteriores están a salvo. Si lo dejas ahora, este paso se repetirá.</translation>
    </message>
    <message>
        <source>Try again</source>
        <translation>Reintentar</translation>
    </message>
    <message>
        <source>Finish for now</source>
        <translation>Terminar por ahora</translation>
    </message>
</context>
<context>
    <name>SettingsPage</name>
    <message>
        <source>Settings</source>
        <translation>Ajustes</translation>
    </message>
    <message>
        <source>Credits</source>
        <translation>Créditos</translation>
    </message>
    <message>
        <source>Lessons</source>
        <translation>Lecciones</translation>
    </message>
    <message>
        <source>Look</source>
        <translation>Aspecto</translation>
    </message>
    <message>
        <source>Camera</source>
        <translation>Cámara</translation>
    </message>
    <message>
        <source>Delete my profile</source>
        <translation>Eliminar mi perfil</translation>
    </message>
    <message>
        <source>Change name, picture or language</source>
        <translation>Cambiar nombre, imagen o idioma</translation>
    </message>
    <message>
        <source>My goal for each word</source>
        <translation>Mi meta con cada palabra</translation>
    </message>
    <message>
        <source>Minutes in one sitting</source>
        <translation>Minutos por sesión</translation>
    </message>
    <message>
        <source>Most words to review in a day</source>
        <translation>Máximo de repasos al día</translation>
    </message>
    <message>
        <source>Sound</source>
        <translation>Sonido</translation>
    </message>
    <message>
        <source>How I like to learn</source>
        <translation>Cómo me gusta aprender</translation>
    </message>
    <message>
        <source>On a shared computer</source>
        <translation>En un equipo compartido</translation>
    </message>
    <message>
        <source>Recognise: read a word and pick its picture. Spell: type it. Hear: pick by listening, if the computer has a voice.</source>
        <translation>Reconocer: leer una palabra y elegir su imagen. Escribir: teclearla. Oír: elegir de oído, si el ordenador tiene voz.</translation>
    </message>
    <message>
        <source>Chimes, cheers and short breaks</source>
        <translation>Campanillas, ánimos y pausas breves</translation>
    </message>
    <message>
        <source>Automatic</source>
        <translation>Automático</translation>
    </message>
    <message>
        <source>Light</source>
        <translation>Claro</translation>
    </message>
    <message>
        <source>Dark</source>
        <translation>Oscuro</translation>
    </message>
    <message>
        <source>Colours</source>
        <translation>Colores</translation>
    </message>
    <message>
        <source>Larger text</source>
        <translation>Texto más grande</translation>
    </message>
    <message>
        <source>The camera is switched off on this computer.</source>
        <translation>La cámara está desactivada en este equipo.</translation>
    </message>
    <message>
        <source>You said yes, so the camera is on during lessons.</source>
        <translation>Dijiste que sí, así que la cámara se enciende en las lecciones.</translation>
    </message>
    <message>
        <source>Check the camera</source>
        <translation>Probar la cámara</translation>
    </message>
    <message>
        <source>The camera stays off unless you say yes.</source>
        <translation>La cámara sigue apagada hasta que digas que sí.</translation>
    </message>
    <message>
        <source>Use the camera…</source>
        <translation>Usar la cámara…</translation>
    </message>
    <message>
        <source>Stop using it</source>
        <translation>Dejar de usarla</translation>
    </message>
    <message>
        <source>Erase my readings…</source>
        <translation>Borrar mis mediciones…</translation>
    </message>
    <message>
        <source>You have a picture password.</source>
        <translation>Tienes contraseña de dibujos.</translation>
    </message>
    <message>
        <source>Change it</source>
        <translation>Cambiarla</translation>
    </message>
    <message>
        <source>Anyone here can open your profile.</source>
        <translation>Cualquiera puede abrir tu perfil aquí.</translation>
    </message>
    <message>
        <source>Set a picture password</source>
        <translation>Poner una contraseña de dibujos</translation>
    </message>
    <message>
        <source>Take it away</source>
        <translation>Quitarla</translation>
    </message>
</context>
<context>
    <name>SignInPage</name>
    <message>
        <source>Hello, {name}!</source>
        <translation>¡Hola, {name}!</translation>
    </message>
    <message>
        <source>I forgot</source>
        <translation>No me acuerdo</translation>
    </message>
    <message>
        <source>Pick your three pictures</source>
        <translation>Elige tus tres dibujos</translation>
    </message>
    <message>
        <source>Not those. Try again.</source>
        <translation>No son esos. Prueba otra vez.</translation>
    </message>
    <message>
        <source>They can reset your picture password in the class list, under “For instructors”.</source>
        <translation>Puede restablecer tu contraseña de dibujos en la lista de clase, en «Para docentes».</translation>
    </message>
    <message>
        <source>Ask an adult</source>
        <translation>Pide ayuda a una persona adulta</translation>
    </message>
    <message>
        <source>The picture password is gone. Choose a new one in Settings.</source>
        <translation>Ya no hay contraseña de dibujos. Elige una nueva en Ajustes.</translation>
    </message>
</context>
<context>
    <name>StackWindow</name>
    <message>
        <source>OK</source>
        <translation>Aceptar</translation>
    </message>
    <message>
        <source>That didn&apos;t work</source>
        <translation>No ha funcionado</translation>
    </message>
    <message>
        <source>Saved as {name}.</source>
        <translation>Guardado como {name}.</translation>
    </message>
</context>
<context>
    <name>StartPage</name>
    <message>
        <source>Add your own words</source>
        <translation>Añade tus palabras</translation>
    </message>
    <message>
        <source>Choose a file</source>
        <translation>Elegir un archivo</translation>
    </message>
    <message>
        <source>A spreadsheet, CSV or text, an Anki deck, or a Keenly course</source>
        <translation>Una hoja de cálculo, CSV o texto, un mazo de Anki o un curso de Keenly</translation>
    </message>
    <message>
        <source>Drop a file or a folder here</source>
        <translation>Suelta aquí un archivo o una carpeta</translation>
    </message>
    <message>
        <source>A folder of pictures</source>
        <translation>Una carpeta de imágenes</translation>
    </message>
    <message>
        <source>Each named by its word, like perro.jpg</source>
        <translation>Con su palabra como nombre: dog.jpg</translation>
    </message>
    <message>
        <source>Paste a list</source>
        <translation>Pegar una lista</translation>
    </message>
    <message>
        <source>Copied from Quizlet or a spreadsheet</source>
        <translation>Copiada de Quizlet o de una hoja de cálculo</translation>
    </message>
    <message>
        <source>Type them in</source>
        <translation>Escribirlas</translation>
    </message>
    <message>
        <source>Start with an empty course</source>
        <translation>Empieza con un curso vacío</translation>
    </message>
    <message>
        <source>Copy a list of words first, then paste it here.</source>
        <translation>Copia primero una lista de palabras y pégala aquí.</translation>
    </message>
    <message>
        <source>My words</source>
        <translation>Mis palabras</translation>
    </message>
</context>
<context>
    <name>StatisticsRow</name>
    <message numerus="yes">
        <source>word(s) known</source>
        <translation>
            <numerusform>palabra aprendida</numerusform>
            <numerusform>palabras aprendidas</numerusform>
        </translation>
    </message>
    <message numerus="yes">
        <source>minute(s) of learning</source>
        <translation>
            <numerusform>minuto de estudio</numerusform>
            <numerusform>minutos de estudio</numerusform>
        </translation>
    </message>
    <message numerus="yes">
        <source>day(s) in your streak</source>
        <translation>
            <numerusform>día de racha</numerusform>
            <numerusform>días de racha</numerusform>
        </translation>
    </message>
</context>
<context>
    <name>StudiesPage</name>
    <message>
        <source>Studies</source>
        <translation>Estudios</translation>
    </message>
    <message>
        <source>A study is one file. Save the example, change it, and add it here.</source>
        <translation>Un estudio es un solo archivo. Guarda el ejemplo, modifícalo y añádelo aquí.</translation>
    </message>
    <message>
        <source>No studies on this computer yet</source>
        <translation>Aún no hay estudios en este equipo</translation>
    </message>
    <message>
        <source>Save an example…</source>
        <translation>Guardar un ejemplo…</translation>
    </message>
    <message>
        <source>Add a study&apos;s file…</source>
        <translation>Añadir un estudio…</translation>
    </message>
    <message>
        <source>Arms: {arms} · Fingerprint {fingerprint}</source>
        <translation>Grupos: {arms} · Huella {fingerprint}</translation>
    </message>
    <message>
        <source>Pilot</source>
        <translation>Piloto</translation>
    </message>
    <message>
        <source>Start</source>
        <translation>Empezar</translation>
    </message>
    <message>
        <source>Participants will find the study on the first screen.</source>
        <translation>Los participantes verán el estudio en la primera pantalla.</translation>
    </message>
    <message>
        <source>Remove this study?</source>
        <translation>¿Quitar este estudio?</translation>
    </message>
    <message>
        <source>Nobody can then take part on this computer. Its records stay.</source>
        <translation>Nadie podrá participar en este equipo. Sus registros se conservan.</translation>
    </message>
</context>
<context>
    <name>Study</name>
    <message>
        <source>Take part in a study</source>
        <translation>Participar en un estudio</translation>
    </message>
    <message>
        <source>Pilot participant {number}</source>
        <translation>Participante piloto {number}</translation>
    </message>
    <message>
        <source>Participant {number}</source>
        <translation>Participante {number}</translation>
    </message>
</context>
<context>
    <name>SubmissionWorker</name>
    <message>
        <source>Your work is saved, but not handed in yet. Keenly will try again.</source>
        <translation>Tu trabajo está guardado, pero aún no se entregó. Keenly lo intentará de nuevo.</translation>
    </message>
</context>
<context>
    <name>TaskDialog</name>
    <message>
        <source>Cancel</source>
        <translation>Cancelar</translation>
    </message>
</context>
<context>
    <name>TaskPage</name>
    <message>
        <source>Cancel</source>
        <translation>Cancelar</translation>
    </message>
</context>
<context>
    <name>TeachView</name>
    <message>
        <source>New word</source>
        <translation>Palabra nueva</translation>
    </message>
    <message>
        <source>Look again</source>
        <translation>Mírala otra vez</translation>
    </message>
    <message>
        <source>I know this already</source>
        <translation>Esta ya me la sé</translation>
    </message>
    <message>
        <source>Next</source>
        <translation>Siguiente</translation>
    </message>
</context>
<context>
    <name>TestStartView</name>
    <message>
        <source>Show what you know!</source>
        <translation>¡Demuestra lo que sabes!</translation>
    </message>
    <message numerus="yes">
        <source>The test has %n question(s).</source>
        <translation>
            <numerusform>La prueba tiene %n pregunta.</numerusform>
            <numerusform>La prueba tiene %n preguntas.</numerusform>
        </translation>
    </message>
    <message>
        <source>It&apos;s fine not to know the answers.</source>
        <translation>No pasa nada si no sabes las respuestas.</translation>
    </message>
    <message>
        <source>Get {needed} right to pass.</source>
        <translation>Acierta {needed} para aprobar.</translation>
    </message>
    <message>
        <source>Words that can&apos;t be said aloud will be written, so this won&apos;t count as listening.</source>
        <translation>Las palabras que no se puedan decir en voz alta saldrán escritas, así que no contará como escucha.</translation>
    </message>
    <message>
        <source>Check your sound or headphones.</source>
        <translation>Revisa el sonido o los auriculares.</translation>
    </message>
    <message>
        <source>Start the test</source>
        <translation>Empezar la prueba</translation>
    </message>
</context>
<context>
    <name>TimeUpView</name>
    <message>
        <source>Good work!</source>
        <translation>¡Buen trabajo!</translation>
    </message>
    <message>
        <source>That&apos;s all the time for this part.</source>
        <translation>Se acabó el tiempo de esta parte.</translation>
    </message>
    <message>
        <source>Done</source>
        <translation>Listo</translation>
    </message>
</context>
<context>
    <name>Toolbar</name>
    <message>
        <source>Progress towards passing</source>
        <translation>Progreso hacia el aprobado</translation>
    </message>
    <message>
        <source>Pause</source>
        <translation>Pausa</translation>
    </message>
    <message>
        <source>Use the camera…</source>
        <translation>Usar la cámara…</translation>
    </message>
    <message>
        <source>What the tutor thinks</source>
        <translation>Lo que piensa el tutor</translation>
    </message>
    <message>
        <source>Turn sound on</source>
        <translation>Activar el sonido</translation>
    </message>
    <message>
        <source>Turn sound off</source>
        <translation>Quitar el sonido</translation>
    </message>
</context>
<context>
    <name>TypedView</name>
    <message>
        <source>Type the word that means this</source>
        <translation>Escribe la palabra que significa esto</translation>
    </message>
    <message>
        <source>Type the word for this picture</source>
        <translation>Escribe la palabra de esta imagen</translation>
    </message>
    <message>
        <source>Check</source>
        <translation>Comprobar</translation>
    </message>
    <message>
        <source>The word is</source>
        <translation>La palabra es</translation>
    </message>
    <message>
        <source>You typed “{text}”</source>
        <translation>Has escrito «{text}»</translation>
    </message>
</context>
<context>
    <name>UsbSync</name>
    <message>
        <source>Choose your USB stick</source>
        <translation>Elige tu memoria USB</translation>
    </message>
    <message>
        <source>Your work is in {name}.</source>
        <translation>Tu trabajo está en {name}.</translation>
    </message>
    <message>
        <source>Saving to your stick…</source>
        <translation>Guardando en tu memoria USB…</translation>
    </message>
    <message>
        <source>Choose your file on the USB stick</source>
        <translation>Elige tu archivo en la memoria USB</translation>
    </message>
    <message>
        <source>Reading your stick…</source>
        <translation>Leyendo tu memoria USB…</translation>
    </message>
    <message>
        <source>This file is not one student&apos;s own. Give it to your instructor.</source>
        <translation>Este archivo no es de un solo estudiante. Dáselo a tu docente.</translation>
    </message>
    <message>
        <source>This profile was deleted on this computer, so it cannot come back.</source>
        <translation>Este perfil se eliminó en este equipo y no puede volver.</translation>
    </message>
    <message>
        <source>Your stick can&apos;t be reached. Your work is safe on this computer.</source>
        <translation>No se encuentra tu memoria USB. Tu trabajo está a salvo en este equipo.</translation>
    </message>
    <message>
        <source>Your stick is not up to date. Your work is safe on this computer.</source>
        <translation>Tu memoria USB no está al día. Tu trabajo está a salvo en este equipo.</translation>
    </message>
</context>
<context>
    <name>VoiceWaitPage</name>
    <message>
        <source>It will say the words aloud. This takes a few seconds.</source>
        <translation>Dirá las palabras en voz alta. Tarda unos segundos.</translation>
    </message>
    <message>
        <source>Cancel</source>
        <translation>Cancelar</translation>
    </message>
    <message>
        <source>Don&apos;t wait</source>
        <translation>No esperar</translation>
    </message>
</context>
<context>
    <name>WarningsModel</name>
    <message>
        <source>Line</source>
        <translation>Línea</translation>
    </message>
    <message>
        <source>Note</source>
        <translation>Nota</translation>
    </message>
    <message>
        <source>Text</source>
        <translation>Texto</translation>
    </message>
    <message>
        <source>Why</source>
        <translation>Motivo</translation>
    </message>
</context>
<context>
    <name>WelcomeForm</name>
    <message>
        <source>Welcome to Keenly</source>
        <translation>Te damos la bienvenida a Keenly</translation>
    </message>
    <message>
        <source>Learn words from pictures, at your own pace.</source>
        <translation>Aprende palabras con imágenes, a tu ritmo.</translation>
    </message>
</context>
<context>
    <name>Window</name>
    <message>
        <source>Finding a voice…</source>
        <translation>Buscando una voz…</translation>
    </message>
    <message>
        <source>The camera is off</source>
        <translation>La cámara está apagada</translation>
    </message>
    <message>
        <source>Would you like to erase the numbers that it has measured so far? Your words and your progress stay either way.</source>
        <translation>¿Quieres borrar los números que ha medido hasta ahora? Tus palabras y tu progreso se conservan igualmente.</translation>
    </message>
    <message>
        <source>Erase them</source>
        <translation>Borrarlos</translation>
    </message>
    <message>
        <source>Keep them</source>
        <translation>Conservarlos</translation>
    </message>
    <message>
        <source>Your camera readings are erased.</source>
        <translation>Se han borrado las mediciones de la cámara.</translation>
    </message>
</context>
<context>
    <name>WordPanel</name>
    <message>
        <source>No word is selected.</source>
        <translation>No hay ninguna palabra seleccionada.</translation>
    </message>
    <message>
        <source>New word</source>
        <translation>Palabra nueva</translation>
    </message>
    <message>
        <source>Remove this word</source>
        <translation>Quitar esta palabra</translation>
    </message>
    <message>
        <source>Choose a picture to mark what else it shows.</source>
        <translation>Elige una imagen para marcar qué más muestra.</translation>
    </message>
    <message>
        <source>With no picture, its meaning is shown as a text card.</source>
        <translation>Sin imagen, su significado sale en una tarjeta de texto.</translation>
    </message>
    <message>
        <source>Name of its lesson</source>
        <translation>Nombre de su lección</translation>
    </message>
    <message>
        <source>Add picture files</source>
        <translation>Añadir imágenes</translation>
    </message>
    <message>
        <source>Find in the catalogue</source>
        <translation>Buscar en el catálogo</translation>
    </message>
    <message>
        <source>Adding pictures…</source>
        <translation>Añadiendo imágenes…</translation>
    </message>
    <message>
        <source>Picture {number}</source>
        <translation>Imagen {number}</translation>
    </message>
</context>
<context>
    <name>WordsModel</name>
    <message>
        <source>Picture</source>
        <translation>Imagen</translation>
    </message>
    <message>
        <source>Word</source>
        <translation>Palabra</translation>
    </message>
    <message>
        <source>Meaning</source>
        <translation>Significado</translation>
    </message>
    <message>
        <source>Reading</source>
        <translation>Lectura</translation>
    </message>
    <message>
        <source>Lesson</source>
        <translation>Lección</translation>
    </message>
    <message numerus="yes">
        <source>%n picture(s)</source>
        <translation>
            <numerusform>%n imagen</numerusform>
            <numerusform>%n imágenes</numerusform>
        </translation>
    </message>
</context>
</TS>
