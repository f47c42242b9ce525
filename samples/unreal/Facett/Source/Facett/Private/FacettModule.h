#pragma once

#include "CoreMinimal.h"
#include "FacettFiles.h"
#include "Modules/ModuleInterface.h"

DECLARE_LOG_CATEGORY_EXTERN(LogFacett, Log, All);

/** Loads the library, and holds what all planets share. */
class FFacettModule : public IModuleInterface
{
public:
	static FFacettModule& Get();

	virtual void StartupModule() override;
	virtual void ShutdownModule() override;

	/** Starts the workers on first use. Null, with the cause in the log, if the library cannot be used. */
	const facett::Context* GetContext();

	FFacettFiles& GetFiles() { return Files; }

private:
	bool bIsUsable = false;
	FFacettFiles Files;
	facett::Context Context;
};
